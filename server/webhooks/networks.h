/** Which addresses a webhook may be sent to: public ones, and those that the server's operator has listed. */
#ifndef BL_WEBHOOKS_NETWORKS_H
#define BL_WEBHOOKS_NETWORKS_H

#include <stdbool.h>

/** An IPv6 address. An IPv4 one is in its mapped form, so that writing it that way changes nothing. */
typedef struct bl_ip {
    unsigned char bytes[16];
} bl_ip;

bool bl_ip_parse(const char *text, bl_ip *ip);

/** `networks` is a list such as "10.1.0.0/16,::1", or NULL. */
bool bl_networks_are_valid(const char *networks);
bool bl_ip_is_allowed(bl_ip ip, const char *networks);

#endif
