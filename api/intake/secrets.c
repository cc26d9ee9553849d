#include "intake/secrets.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char PRIVATE_KEY[] = "It holds a private key.", KEY_STORE[] = "It is a key store.",
                  BACKUP[] = "It is a Backlot server's database or backup, with its password hashes.",
                  KEY_NAME[] = "Its name is that of a key or a key store.",
                  PASSWORD_NAME[] = "Its name is that of a file of passwords.";

static bool is_any_of(const char *name, const char *const *patterns) {
    while (*patterns && !bl_glob_matches(*patterns, name, true))
        patterns++;
    return *patterns != NULL;
}

static const char *reason_of_name(const char *name) {
    static const char *const keys[] = {"id_rsa",        "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519",
                                       "id_ed25519_sk", "*.jks",  "*.p12",    "*.pfx",       "*.keystore",
                                       "*.p8",          "*.ppk",  "*.jceks",  "*.kdbx",      NULL};
    static const char *const passwords[] = {".env",
                                            ".env.*",
                                            ".netrc",
                                            "_netrc",
                                            ".npmrc",
                                            ".git-credentials",
                                            "key.properties",
                                            "keystore.properties",
                                            ".pgpass",
                                            "export_credentials.cfg",
                                            NULL};
    static const char *const samples[] = {"*.example", "*.sample", "*.template", NULL};
    static const char *const backups[] = {"*.backlot-backup", "backlot.db", "backlot.db-wal", NULL};
    if (is_any_of(name, samples))
        return NULL;
    return is_any_of(name, keys)        ? KEY_NAME
           : is_any_of(name, passwords) ? PASSWORD_NAME
           : is_any_of(name, backups)   ? BACKUP
                                        : NULL;
}

#define HAS_AT(offset, bytes)                                                                                          \
    (size >= (offset) + sizeof(bytes) - 1 && !memcmp(start + (offset), bytes, sizeof(bytes) - 1))

static const char *reason_of_signature(const char *start, size_t size) {
    if (HAS_AT(0, "SQLite format 3") && HAS_AT(68, "Bklt"))
        return BACKUP;
    /* Java's two, KeePass, and PKCS #12, which is version 3 and then the identifier of PKCS #7. */
    if (HAS_AT(0, "\xfe\xed\xfe\xed\0\0\0") || HAS_AT(0, "\xce\xce\xce\xce\0\0\0") || HAS_AT(0, "\x03\xd9\xa2\x9a") ||
        (HAS_AT(0, "\x30\x82") && HAS_AT(4, "\x02\x01\x03\x30") && HAS_AT(13, "\x2a\x86\x48\x86\xf7\x0d\x01\x07")))
        return KEY_STORE;
    /* In DER a key is one sequence, as long as the file, that starts with its version. */
    const unsigned char *bytes = (const unsigned char *)start;
    if (size < 48 || bytes[0] != 0x30)
        return NULL;
    size_t at = bytes[1] == 0x82 ? 4 : bytes[1] == 0x81 ? 3 : 2;
    size_t length = bytes[at - 1] + (at == 4 ? (size_t)bytes[2] << 8 : 0);
    return at + length == size && (HAS_AT(at, "\x02\x01\0") || HAS_AT(at, "\x02\x01\x01\x04")) ? PRIVATE_KEY : NULL;
}

/** Code that reads keys has the first line of one too, so more must follow it. In JSON the line's end is escaped. */
static bool has_armoured_key(const char *text) {
    static const char *const ends[] = {"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PRIVATE KEY ----"};
    for (int i = 0; i < BL_COUNT(ends); i++) {
        for (const char *at = text; (at = strstr(at, ends[i])) != NULL;) {
            const char *body = at += strlen(ends[i]);
            while (bl_is_space(*body) || (body[0] == '\\' && (body[1] == 'n' || body[1] == 'r')))
                body += *body == '\\' ? 2 : 1;
            if (body > at && isalnum((unsigned char)*body))
                return true;
        }
    }
    return false;
}

static bool has_word(const char *text, const char *prefix, size_t least) {
    static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (const char *at = text; (at = strstr(at, prefix)) != NULL;)
        if (strspn(at += strlen(prefix), letters) >= least)
            return true;
    return false;
}

static const char *reason_of_content(const char *name, const char *start, size_t size) {
    static const char *const ambiguous[] = {"*.pem", "*.key", NULL};
    /* With its zeros dropped, ASCII in UTF-16 reads as it does in UTF-8. */
    char text[BL_SECRET_WINDOW + 1], *end = text;
    for (size_t i = 0; i < size && i < BL_SECRET_WINDOW; i++)
        if (start[i])
            *end++ = start[i];
    *end = '\0';
    if (has_armoured_key(text) || bl_text_starts_with(text, "PuTTY-User-Key-File-") ||
        has_word(text, "AGE-SECRET-KEY-1", 58))
        return PRIVATE_KEY;
    /* A game may well ship a certificate or a public key under such a name. */
    bool is_public =
        (strstr(text, "BEGIN CERTIFICATE") || strstr(text, "PUBLIC KEY-----")) && !strstr(text, "PRIVATE KEY");
    return is_any_of(name, ambiguous) && !is_public ? KEY_NAME : reason_of_signature(start, size);
}

const char *bl_secret_reason(const char *path, const char *start, size_t size) {
    static const char *const copies[] = {"*.bak", "*.old", "*.orig", "*.backup", NULL};
    char name[256];
    snprintf(name, sizeof name, "%s", bl_path_name(path));
    if (is_any_of(name, copies))
        *strrchr(name, '.') = '\0';
    const char *reason = reason_of_name(name);
    return reason || !start ? reason : reason_of_content(name, start, size);
}
