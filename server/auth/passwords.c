/* A hash is "scrypt-1$COST$SALT$KEY". Version 1 has r = 8 and p = 2, and takes the salt's digits as the salt. */
#include "auth/auth.h"

#include "base/text.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define METHOD "scrypt-1$"

enum { SALT_SIZE = 16, SALT_DIGITS = SALT_SIZE * 2, KEY_SIZE = 32, BLOCK_SIZE = 8, PASSES = 2 };

static bool derive(const char *password, long cost, const char *salt, bl_password_hash *hash) {
    unsigned char key[KEY_SIZE];
    char key_digits[KEY_SIZE * 2 + 1];
    /* The most memory is given as twice what it needs, since OpenSSL's default refuses anything over 32 MiB. */
    if (cost < BL_LEAST_PASSWORD_COST || cost > BL_MOST_PASSWORD_COST || strlen(salt) < SALT_DIGITS ||
        EVP_PBE_scrypt(password, strlen(password), (const unsigned char *)salt, SALT_DIGITS, (uint64_t)1 << cost,
                       BLOCK_SIZE, PASSES, (uint64_t)2048 << cost, key, sizeof key) != 1)
        return false;
    bl_hex_encode(key, sizeof key, key_digits);
    *hash = (bl_password_hash){""};
    snprintf(hash->text, sizeof hash->text, METHOD "%ld$%.*s$%s", cost, SALT_DIGITS, salt, key_digits);
    return true;
}

bool bl_password_is_usable(const char *password) {
    size_t length = bl_utf8_count(password, strlen(password));
    return length >= BL_SHORTEST_PASSWORD && length <= BL_LONGEST_PASSWORD && !bl_text_is_blank(password);
}

bool bl_password_hash_new(const char *password, int cost, bl_password_hash *hash) {
    unsigned char salt[SALT_SIZE];
    char digits[SALT_DIGITS + 1];
    if (RAND_bytes(salt, sizeof salt) != 1)
        return false;
    bl_hex_encode(salt, sizeof salt, digits);
    return derive(password, cost, digits, hash);
}

bool bl_password_matches(const char *password, const bl_password_hash *hash, int cost) {
    bl_password_hash again;
    if (!bl_text_starts_with(hash->text, METHOD)) {
        bl_password_hash_new(password, cost, &again);
        return false;
    }
    char *end;
    long own_cost = strtol(hash->text + strlen(METHOD), &end, 10);
    return *end == '$' && derive(password, own_cost, end + 1, &again) &&
           CRYPTO_memcmp(again.text, hash->text, strlen(again.text) + 1) == 0;
}
