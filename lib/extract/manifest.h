/* manifest.tsv: a row for every message that was given for replay, written or not. */
#ifndef MQLOG_EXTRACT_MANIFEST_H
#define MQLOG_EXTRACT_MANIFEST_H

#include "base/outfile.h"
#include "stream/table.h"
#include "verdict/permit.h"

#define MANIFEST_NAME "manifest.tsv"

/* All zeros is ready for manifest_begin. The caller commits `file`. */
struct replay_manifest {
    struct outfile file;
    struct table table;
};

/* Whether the folder has a manifest with no row, as a query that failed leaves it. */
bool manifest_is_empty(const char *folder);
void manifest_begin(struct replay_manifest *manifest, const char *folder, bool replace);

/* `file` is empty for a message that is held back. */
void manifest_add(struct replay_manifest *manifest, const struct row *row,
                  const struct replay_candidate *candidate, struct span file, enum hold hold);
void manifest_free(struct replay_manifest *manifest);

#endif
