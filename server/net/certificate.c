#include "net/certificate.h"

#include "support/clock.h"
#include "support/log.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/** Differs once a file has been rewritten, replaced or made readable, or a link points at another. */
typedef struct stamp {
    int64_t parts[2][4];
} stamp;

struct bl_certificate {
    const char *chain_path, *key_path;
    bl_metrics *metrics;
    stamp tried;
    pthread_mutex_t lock;
    SSL_CTX *context;
};

static stamp stamp_files(const bl_certificate *certificate) {
    stamp result;
    for (int i = 0; i < 2; i++) {
        struct stat file;
        if (stat(i ? certificate->key_path : certificate->chain_path, &file) != 0)
            file = (struct stat){0};
        int64_t parts[] = {(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
        memcpy(result.parts[i], parts, sizeof parts);
    }
    return result;
}

static bool refuse(bl_certificate_fault *fault, const char *path, const char *expected) {
    unsigned long error = ERR_get_error();
    const char *reason = ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    snprintf(fault->message, sizeof fault->message, "%.400s can't be used as %s: %s.", path, expected,
             reason ? reason : "unknown cause");
    ERR_clear_error();
    return false;
}

static bool fill_context(SSL_CTX *context, const bl_certificate *certificate, bl_certificate_fault *fault) {
    if (!context || !SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) ||
        !SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20"))
        return refuse(fault, "OpenSSL", "it is configured");
    /* HTTP and WebSockets mark their own ends, so a missing close_notify hides nothing. */
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_mode(context,
                     SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS);
    /* Tickets resume sessions with no memory here. */
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    /* An empty passphrase, or OpenSSL would ask for one at the terminal. */
    SSL_CTX_set_default_passwd_cb_userdata(context, (void *)"");
    if (!SSL_CTX_use_certificate_chain_file(context, certificate->chain_path))
        return refuse(fault, certificate->chain_path, "a certificate in PEM form");
    return (SSL_CTX_use_PrivateKey_file(context, certificate->key_path, SSL_FILETYPE_PEM) &&
            SSL_CTX_check_private_key(context)) ||
           refuse(fault, certificate->key_path, "the certificate's key, in PEM form with no passphrase");
}

static bool load(bl_certificate *certificate, bl_certificate_fault *fault) {
    certificate->tried = stamp_files(certificate);
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!fill_context(context, certificate, fault)) {
        SSL_CTX_free(context);
        return false;
    }
    struct tm end = {0};
    ASN1_TIME_to_tm(X509_get0_notAfter(SSL_CTX_get0_certificate(context)), &end);
    int64_t expiry = timegm(&end);
    pthread_mutex_lock(&certificate->lock);
    /* Each open connection holds a reference to the context that it began with. */
    SSL_CTX_free(certificate->context);
    certificate->context = context;
    atomic_store(&certificate->metrics->certificate_expiry, expiry);
    pthread_mutex_unlock(&certificate->lock);
    bool has_expired = expiry * 1000 < bl_now();
    bl_log_event(has_expired ? BL_LOG_ERROR : BL_LOG_INFO, has_expired ? "certificate.expired" : "certificate.loaded",
                 BL_LOG_FIELDS({"path", certificate->chain_path}, {"expires", bl_time_describe(expiry * 1000).text}));
    return true;
}

bl_certificate *bl_certificate_open(const char *chain_path, const char *key_path, bl_metrics *metrics,
                                    bl_certificate_fault *fault) {
    *fault = (bl_certificate_fault){"There is not enough memory."};
    bl_certificate *certificate = malloc(sizeof *certificate);
    if (!certificate)
        return NULL;
    *certificate = (bl_certificate){chain_path, key_path, metrics, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (load(certificate, fault))
        return certificate;
    free(certificate);
    return NULL;
}

void bl_certificate_close(bl_certificate *certificate) {
    if (certificate)
        SSL_CTX_free(certificate->context);
    free(certificate);
}

void bl_certificate_renew(bl_certificate *certificate, bool always) {
    stamp now = stamp_files(certificate);
    bl_certificate_fault fault;
    if ((always || memcmp(&now, &certificate->tried, sizeof now) != 0) && !load(certificate, &fault))
        bl_log_event(BL_LOG_ERROR, "certificate.refused", BL_LOG_FIELDS({"message", fault.message}));
}

SSL *bl_certificate_start_session(bl_certificate *certificate) {
    pthread_mutex_lock(&certificate->lock);
    SSL *session = SSL_new(certificate->context);
    pthread_mutex_unlock(&certificate->lock);
    return session;
}
