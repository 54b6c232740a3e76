#include "audit/verify.h"

#include "base/folder.h"

#include "base/sha256.h"

#define GZIP_SUFFIX ".gz"

/* The first two pass. */
enum file_result { FILE_OK, FILE_ABSENT, FILE_MISSING, FILE_UNREAD, FILE_CHANGED, FILE_UNLISTED };

/* The kinds of file that each run leaves. */
static const char *const suffixes[] = {".tsv", ".stays", SUMS_SUFFIX};

/* A file of the trail, in the forms that the folder has it in. */
struct stored_file {
    bool is_plain, is_gzipped;
    bool is_checked;
};

struct verifier {
    struct audit_trail *trail;
    struct table *table;
    struct map files; /* of struct stored_file, by the name that the run gave */
    struct span oldest[COUNT_OF(suffixes)]; /* the first name of each kind that is there */
    struct buf sum, name;
    struct buf sums_name, sums_sum; /* the next link of the chain */
    bool is_sound;
};

static void report(struct verifier *verifier, struct span name, enum file_result result)
{
    static const char *const words[] = {"OK", "ABSENT", "MISSING", "UNREAD", "CHANGED", "UNLISTED"};

    table_cell_bytes(verifier->table, name);
    table_cell_escaped(verifier->table, span_of(words[result]));
    table_end_row(verifier->table);
    verifier->is_sound &= result <= FILE_ABSENT;
}

/* A further ending, such as .gz or .xz, is another form of the same file. */
static void note_file(struct verifier *verifier, struct span stored)
{
    for (size_t kind = 0; kind < COUNT_OF(suffixes); kind++) {
        const size_t at = span_find(stored, span_of(suffixes[kind]));

        if (at == NOT_FOUND)
            continue;
        const struct span name = span_first(stored, at + strlen(suffixes[kind])),
                          ending = span_from(stored, name.len);

        if (ending.len && ending.ptr[0] != '.')
            continue;
        struct stored_file *file = map_obtain(&verifier->files, name, sizeof *file);

        file->is_plain |= ending.len == 0;
        file->is_gzipped |= span_is(ending, GZIP_SUFFIX);
        if (is_digit(name.ptr[0]) &&
            (!verifier->oldest[kind].len || span_compare(name, verifier->oldest[kind]) < 0))
            verifier->oldest[kind] = map_key(file);
    }
}

/* Only the oldest files of a kind may go. */
static enum file_result result_of_absent(const struct verifier *verifier, struct span name)
{
    for (size_t kind = 0; kind < COUNT_OF(suffixes); kind++)
        if (span_ends(name, span_of(suffixes[kind])) && verifier->oldest[kind].len &&
            span_compare(verifier->oldest[kind], name) < 0)
            return FILE_MISSING;
    return span_is(name, OPEN_STAYS) ? FILE_MISSING : FILE_ABSENT;
}

static enum file_result compare(struct verifier *verifier, struct span name, const char *ending,
                                struct span sum)
{
    struct source source;
    struct sha256 sha;

    buf_printf(buf_clear(&verifier->name), "%.*s%s", SPAN_ARG(name), ending);
    if (!source_open(&source, trail_path(verifier->trail, buf_span(&verifier->name))))
        return FILE_UNREAD;
    source.is_binary = true;
    source.unzips = *ending != '\0';
    sha256_begin(&sha);
    for (struct span block; (block = source_peek(&source, 1)).len;
         source_skip(&source, block.len, 0))
        sha256_add(&sha, block);
    sha256_sum_add(buf_clear(&verifier->sum), sha256_end(&sha));
    const bool is_cut = source.is_cut;

    source_close(&source);
    if (is_cut)
        return FILE_UNREAD;
    return span_equal(sum, buf_span(&verifier->sum)) ? FILE_OK : FILE_CHANGED;
}

static enum file_result result_of_stored(struct verifier *verifier, struct stored_file *file,
                                         struct span sum)
{
    const struct span name = map_key(file);

    file->is_checked = true;
    if (!file->is_plain && !file->is_gzipped) {
        warning(NULL,
                "%.*s is there only under another ending, so it cannot be checked: unpack it, or "
                "compress it with gzip",
                SPAN_ARG(name));
        return FILE_UNREAD;
    }
    const enum file_result result = file->is_plain ? compare(verifier, name, "", sum) : FILE_OK;

    return file->is_gzipped && result == FILE_OK ? compare(verifier, name, GZIP_SUFFIX, sum)
                                                 : result;
}

/* If it is true, the trail's `path` is that of a sound copy. */
static bool check_file(struct verifier *verifier, struct span name, struct span sum)
{
    struct stored_file *file = map_find(&verifier->files, name);
    const enum file_result result =
        file ? result_of_stored(verifier, file, sum) : result_of_absent(verifier, name);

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

    MAP_EACH (file, &verifier->files, const struct stored_file)
        if (!file->is_checked && (file->is_plain || file->is_gzipped))
            *ARRAY_PUSH(names) = map_key(file);
    ARRAY_SORT(names, newest_first);
    for (size_t i = 0; i < names.count; i++)
        report(verifier, names.items[i], FILE_UNLISTED);
    free(names.items);
}

bool trail_verify(struct audit_trail *trail, struct table *table)
{
    struct verifier verifier = {.trail = trail, .table = table, .is_sound = true};
    struct map names = {0};

    if (trail_is_unfinished(trail)) {
        inform(NULL,
               "the last run was interrupted, and its files are not all in place: run it again");
        return false;
    }
    folder_list(&names, trail->folder);
    MAP_EACH (name, &names, void)
        note_file(&verifier, map_key(name));
    map_free(&names);
    check_file(&verifier, SPAN(OPEN_STAYS), buf_span(&trail->open_sum));
    buf_printf(&verifier.sums_name, "%.*s" SUMS_SUFFIX, SPAN_ARG(buf_span(&trail->name)));
    buf_set(&verifier.sums_sum, buf_span(&trail->sums_sum));
    while (check_run(&verifier))
        continue;
    report_unlisted(&verifier);
    map_free(&verifier.files);
    buf_free(&verifier.name);
    buf_free(&verifier.sum);
    buf_free(&verifier.sums_name);
    buf_free(&verifier.sums_sum);
    return verifier.is_sound;
}
