#include "extract/manifest.h"

#include <sys/stat.h>

#define MANIFEST_COLUMNS "pos msgid correlid groupid key qmgr queue length sha256 file held"

bool manifest_is_empty(const char *folder)
{
    struct buf path = {0};
    struct stat status;

    buf_printf(&path, "%s/" MANIFEST_NAME, folder);
    const bool is_empty = lstat(buf_string(&path), &status) == 0 && S_ISREG(status.st_mode) &&
                          status.st_size == (off_t)strlen(MANIFEST_COLUMNS "\n");

    buf_free(&path);
    return is_empty;
}

void manifest_begin(struct replay_manifest *manifest, const char *folder, bool replace)
{
    outfile_begin(&manifest->file, folder, SPAN(MANIFEST_NAME), replace);
    if (!table_open(&manifest->table, &manifest->file.sink, MANIFEST_COLUMNS,
                    (struct table_style){.header = true}))
        fault(NULL, "cannot start " MANIFEST_NAME);
}

void manifest_add(struct replay_manifest *manifest, const struct row *row,
                  const struct replay_candidate *candidate, struct span file, enum hold hold)
{
    struct table *table = &manifest->table;

    table_cell_escaped(table, row->col[COL_POS]);
    table_cell_escaped(table, row->col[COL_MSGID]);
    table_cell_escaped(table, row->col[COL_CORRELID]);
    table_cell_escaped(table, row->col[COL_GROUPID]);
    table_cell_escaped(table, row_attr(row, ATTR_KEY));
    table_cell_bytes(table, buf_span(&candidate->qmgr));
    table_cell_bytes(table, buf_span(&candidate->queue));
    table_cell_escaped(table, row->col[COL_LENGTH]);
    struct buf *sum = table_cell(table);

    if (candidate->has_sum)
        sha256_sum_add(sum, candidate->sum);
    table_cell_bytes(table, file);
    table_cell_escaped(table, span_of(hold_names[hold].word));
    table_end_row(table);
}

void manifest_free(struct replay_manifest *manifest)
{
    table_free(&manifest->table);
    outfile_free(&manifest->file);
}
