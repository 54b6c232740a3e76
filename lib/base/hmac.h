/* HMAC-SHA-256 (RFC 2104). Call hmac_begin, hmac_add for each piece, then hmac_end. */
#ifndef MQLOG_BASE_HMAC_H
#define MQLOG_BASE_HMAC_H

#include "base/sha256.h"

/* May be copied, so that a key is prepared once for many messages. */
struct hmac {
    struct sha256 inner, outer;
};

void hmac_begin(struct hmac *hmac, struct span key);
void hmac_add(struct hmac *hmac, struct span bytes);
struct sha256_sum hmac_end(struct hmac *hmac);

#endif
