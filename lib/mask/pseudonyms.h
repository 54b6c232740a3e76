/*
 * Stand-ins for values, made with a secret key. Equal values get equal ones, and each has the form
 * of the value that it replaces, so that the other programs read it. With one key they must be the
 * same on every platform and in every release.
 */
#ifndef MQLOG_MASK_PSEUDONYMS_H
#define MQLOG_MASK_PSEUDONYMS_H

#include "base/hmac.h"
#include "base/source.h"

/* These two prepare `key`, or report a failure. */
MUST_CHECK bool mask_key_read(struct hmac *key, struct source *source);
MUST_CHECK bool mask_key_draw(struct hmac *key);

enum { PSEUDONYM_LENGTH = 12 }; /* so that it fits a UserIdentifier */

/* "X", then capitals and digits: `length` characters in all, at most PSEUDONYM_LENGTH. */
void pseudonym_add_name(struct buf *out, const struct hmac *key, struct span name, size_t length);

/* As many bytes as `id` has, at most 32, in lower-case hex. */
void pseudonym_add_id(struct buf *out, const struct hmac *key, struct span id);

/* An XA XID keeps its formatID, and branches of one transaction keep one gtrid. */
void pseudonym_add_xid(struct buf *out, const struct hmac *key, struct span xid);

/* For the hash in a Qid, and for `digest`. Only 0 gives 0. */
uint64_t pseudonym_of_hash(const struct hmac *key, uint64_t hash);

/* Eight hex digits that tell one key from another. `earlier` is the label of an earlier masking. */
void pseudonym_add_key_label(struct buf *out, const struct hmac *key, struct span earlier);

#endif
