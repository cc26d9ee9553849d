#include "webhooks/networks.h"

#include "base/number.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

enum { IPV4_AT = 12 };

/* IPv6 is public only within 2000::/3. Left out of that are documentation, and the tunnels that carry an IPv4 address.
 */
static const char PUBLIC[] = "0.0.0.0/0,2000::/3";
static const char RESERVED[] =
    "0.0.0.0/8,10.0.0.0/8,100.64.0.0/10,127.0.0.0/8,169.254.0.0/16,172.16.0.0/12,192.0.0.0/24,"
    "192.0.2.0/24,192.88.99.0/24,192.168.0.0/16,198.18.0.0/15,198.51.100.0/24,203.0.113.0/24,"
    "224.0.0.0/3,2001::/23,2001:db8::/32,2002::/16,3fff::/20";
static const char NAT64[] = "64:ff9b::/96";
static const bl_ip IPV4 = {{[10] = 0xff, 0xff}};

bool bl_ip_parse(const char *text, bl_ip *ip) {
    *ip = IPV4;
    return inet_pton(AF_INET, text, ip->bytes + IPV4_AT) == 1 || inet_pton(AF_INET6, text, ip->bytes) == 1;
}

/** Reads the network at `*list`, and steps past it. */
static bool next_network(const char **list, bl_ip *ip, int64_t *bits) {
    char text[64];
    size_t size = strcspn(*list, ", ");
    snprintf(text, sizeof text, "%.*s", (int)size, *list);
    *list += size + strspn(*list + size, ", ");
    char *slash = strchr(text, '/');
    int64_t most = strchr(text, ':') ? 128 : 32, given = most;
    if (slash)
        *slash = '\0';
    if (size >= sizeof text || !bl_ip_parse(text, ip) || (slash && !bl_integer_parse(slash + 1, &given)) || given < 0 ||
        given > most)
        return false;
    *bits = 128 - most + given;
    return true;
}

static bool is_within(bl_ip ip, const char *networks) {
    bl_ip start;
    int64_t bits;
    while (networks && *networks && next_network(&networks, &start, &bits))
        if (memcmp(ip.bytes, start.bytes, (size_t)bits / 8) == 0 &&
            (bits % 8 == 0 || (ip.bytes[bits / 8] ^ start.bytes[bits / 8]) >> (8 - bits % 8) == 0))
            return true;
    return false;
}

bool bl_networks_are_valid(const char *networks) {
    bl_ip start;
    int64_t bits;
    while (networks && *networks)
        if (!next_network(&networks, &start, &bits))
            return false;
    return true;
}

bool bl_ip_is_allowed(bl_ip ip, const char *networks) {
    if (is_within(ip, NAT64))
        memcpy(ip.bytes, IPV4.bytes, IPV4_AT);
    return is_within(ip, networks) || (is_within(ip, PUBLIC) && !is_within(ip, RESERVED));
}
