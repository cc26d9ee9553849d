/** The listening socket. */
#ifndef BL_NET_LISTENER_H
#define BL_NET_LISTENER_H

#include <stdbool.h>

typedef struct bl_listen_address {
    char host[256];
    char port[16];
} bl_listen_address;

typedef struct bl_listen_fault {
    char message[512];
} bl_listen_fault;

/** Reads HOST:PORT, with an IPv6 host in brackets. */
bool bl_listen_address_parse(const char *text, bl_listen_address *out);

/** Returns the listening socket, and fills in the port that it got; or returns -1 with a fault. */
int bl_listen(bl_listen_address *at, bl_listen_fault *fault);

/** Raises the process's limit on descriptors, and returns how many of them connections may take. */
unsigned bl_raise_descriptor_limit(void);

#endif
