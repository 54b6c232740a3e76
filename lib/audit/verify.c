#include "audit/verify.h"

#include "base/folder.h"

enum file_result { FILE_OK, FILE_ABSENT, FILE_CHANGED, FILE_UNLISTED };

struct verifier {
    struct audit_trail *trail;
    struct table *table;
    struct map unchecked; /* the names in the folder */
    struct buf sum;
    struct buf sums_name, sums_sum; /* the next link of the chain */
    bool is_sound;
};

static void report(struct verifier *verifier, struct span name, enum file_result result)
{
    static const char *const words[] = {"OK", "ABSENT", "CHANGED", "UNLISTED"};

    table_cell_bytes(verifier->table, name);
    table_cell_escaped(verifier->table, span_of(words[result]));
    table_end_row(verifier->table);
    verifier->is_sound &= result == FILE_OK || result == FILE_ABSENT;
}

static bool check_file(struct verifier *verifier, struct span name, struct span sum)
{
    void *listed = map_find(&verifier->unchecked, name);
    enum file_result result = FILE_ABSENT;

    if (listed && file_sum(&verifier->sum, trail_path(verifier->trail, name)))
        result = span_equal(sum, buf_span(&verifier->sum)) ? FILE_OK : FILE_CHANGED;
    if (listed)
        map_remove(&verifier->unchecked, listed);
    report(verifier, name, result);
    return result == FILE_OK;
}

/* Checks one run's files, and moves on to the run before. False where the chain ends. */
static bool check_run(struct verifier *verifier)
{
    struct source source;

    if (!check_file(verifier, buf_span(&verifier->sums_name), buf_span(&verifier->sums_sum)) ||
        !source_open(&source, verifier->trail->path.ptr))
        return false;
    buf_clear(&verifier->sums_name);
    for (struct span line; source_line(&source, &line);) {
        const struct span sum = span_take_word(&line), name = span_trim(line);

        if (span_ends(name, SPAN(SUMS_SUFFIX))) {
            buf_set(&verifier->sums_name, name);
            buf_set(&verifier->sums_sum, sum);
        } else {
            check_file(verifier, name, sum);
        }
    }
    source_close(&source);
    return verifier->sums_name.len > 0;
}

static int newest_first(const void *a, const void *b)
{
    return span_compare(*(const struct span *)b, *(const struct span *)a);
}

/* These would be taken for part of the trail by a pattern such as *.stays. */
static void report_unlisted(struct verifier *verifier)
{
    ARRAY(struct span) names = {0};

    MAP_EACH (entry, &verifier->unchecked, void) {
        const struct span name = map_key(entry);

        if (span_ends(name, SPAN(".tsv")) || span_ends(name, SPAN(".stays")) ||
            span_ends(name, SPAN(SUMS_SUFFIX)))
            *ARRAY_PUSH(names) = name;
    }
    ARRAY_SORT(names, newest_first);
    for (size_t i = 0; i < names.count; i++)
        report(verifier, names.items[i], FILE_UNLISTED);
    free(names.items);
}

bool trail_verify(struct audit_trail *trail, struct table *table)
{
    struct verifier verifier = {.trail = trail, .table = table, .is_sound = true};

    if (trail_is_unfinished(trail)) {
        inform(NULL,
               "the last run was interrupted, and its files are not all in place: run it again");
        return false;
    }
    folder_list(&verifier.unchecked, trail->folder);
    check_file(&verifier, SPAN(OPEN_STAYS), buf_span(&trail->open_sum));
    buf_printf(&verifier.sums_name, "%.*s" SUMS_SUFFIX, SPAN_ARG(buf_span(&trail->name)));
    buf_set(&verifier.sums_sum, buf_span(&trail->sums_sum));
    while (check_run(&verifier))
        continue;
    report_unlisted(&verifier);
    map_free(&verifier.unchecked);
    buf_free(&verifier.sum);
    buf_free(&verifier.sums_name);
    buf_free(&verifier.sums_sum);
    return verifier.is_sound;
}
