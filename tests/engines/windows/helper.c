/* What the tests need done inside Windows. The manifest makes its arguments UTF-8. */
#include "animation/pose/mix.h"

#include <stdio.h>
#include <string.h>
#include <windows.h>

/** Keeps a file open until standard input ends, as another program would. */
static bool hold(const char *path, const char *shares) {
    DWORD mode = (strchr(shares, 'r') ? FILE_SHARE_READ : 0) | (strchr(shares, 'w') ? FILE_SHARE_WRITE : 0);
    if (CreateFileA(path, GENERIC_READ, mode, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE)
        return false;
    puts("held");
    fflush(stdout);
    return getchar() == EOF;
}

/** Adds a PEM certificate to the authorities of the Wine prefix. */
static bool trust(const char *pem) {
    BYTE bytes[4096];
    DWORD size = sizeof bytes;
    HCERTSTORE store = CertOpenSystemStoreA(0, "ROOT");
    return store && CryptStringToBinaryA(pem, 0, CRYPT_STRING_BASE64HEADER, bytes, &size, NULL, NULL) &&
           CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, bytes, size, CERT_STORE_ADD_ALWAYS, NULL) &&
           CertCloseStore(store, 0);
}

int main(int count, char **words) {
    if (count == 4 && strcmp(words[1], "hold") == 0)
        return !hold(words[2], words[3]);
    if (count == 3 && strcmp(words[1], "trust") == 0)
        return !trust(words[2]);
    if (count == 2 && strcmp(words[1], "kernels") == 0)
        return puts(bl_best_kernels()->name) < 0;
    return 2;
}
