#include <openssl/evp.h>
#include <stdio.h>

int main(void)
{
    const char *names[] = {"SHA256", "SHA3-256", "BLAKE2b512"};
    unsigned char digest[EVP_MAX_MD_SIZE], key[32] = {1}, block[32];
    for (int i = 0; i < 3; i++) {
        if (!EVP_Digest("abc", 3, digest, NULL, EVP_get_digestbyname(names[i]), NULL))
            return 1;
        printf("%s %02x%02x%02x%02x\n", names[i], digest[0], digest[1], digest[2], digest[3]);
    }
    int size;
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    EVP_EncryptInit(cipher, EVP_aes_256_ctr(), key, key);
    EVP_EncryptUpdate(cipher, block, &size, digest, 16);
    printf("AES %d %02x%02x\n", size, block[0], block[15]);
    return 0;
}
