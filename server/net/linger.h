/**
 * Closing a socket with unread data resets it, and the peer may then never see the reply. So when a request is refused
 * before its body is in, the socket comes here, and what still arrives is thrown away for a few seconds.
 */
#ifndef BL_NET_LINGER_H
#define BL_NET_LINGER_H

typedef struct bl_linger bl_linger;

bl_linger *bl_linger_start(void);

/** Keeps a duplicate of `socket` open for a while. */
void bl_linger_add(bl_linger *linger, int socket);

void bl_linger_stop(bl_linger *linger);

#endif
