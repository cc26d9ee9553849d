/** The server's certificate and key, which can be replaced while connections are being made. */
#ifndef BL_NET_CERTIFICATE_H
#define BL_NET_CERTIFICATE_H

#include "support/metrics.h"

typedef struct bl_certificate bl_certificate;

typedef struct bl_certificate_fault {
    char message[768];
} bl_certificate_fault;

/** Reads two PEM files, whose paths must outlive it, and keeps the expiry in `metrics` current. Returns NULL with a
 * fault when they can't be used. */
bl_certificate *bl_certificate_open(const char *chain_path, const char *key_path, bl_metrics *metrics,
                                    bl_certificate_fault *fault);
void bl_certificate_close(bl_certificate *certificate);

/** Reads the files again if they have changed, or `always`. When they can't be used it logs why, and keeps the old. */
void bl_certificate_renew(bl_certificate *certificate, bool always);

/** OpenSSL's state for one new connection, or NULL. */
struct ssl_st *bl_certificate_start_session(bl_certificate *certificate);

#endif
