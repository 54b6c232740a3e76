#include "recovery/inventory.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/folder.h"
#include "input/kind.h"
#include "recovery/keywords.h"

struct extent_copy {
    extent number;
    bool is_link;
    uint64_t least, most; /* bytes */
    int64_t written;      /* in seconds; 0 in a listing */
};

struct log_folder {
    struct origin origin;
    struct span path;     /* with / between its parts; empty for a list of bare names */
    struct map extents;   /* by number, of struct extent_copy */
    uint64_t extent_size; /* the most that a copy in whole pages surely has */
};

/* With one / between its parts, and none at its end. */
static struct span add_path(struct buf *out, struct span path)
{
    for (size_t i = 0; i < path.len; i++)
        if (!is_one_of(path.ptr[i], "/\\"))
            buf_add_char(out, path.ptr[i]);
        else if (i + 1 < path.len && !is_one_of(path.ptr[i + 1], "/\\"))
            buf_add_char(out, '/');
    return buf_span(out);
}

static void add_file(struct inventory *inventory, struct span path, struct span name,
                     struct extent_copy copy)
{
    struct buf key = {0};

    copy.number = extent_parse(name);
    if (copy.number == NO_EXTENT)
        return;
    buf_printf(&key, "%u ", inventory->given);
    struct log_folder *folder =
        map_obtain(&inventory->folders, add_path(&key, path), sizeof *folder);

    buf_free(&key);
    folder->origin = inventory->origin;
    folder->path = span_from(map_key(folder), span_index(map_key(folder), ' ') + 1);
    if (copy.least > folder->extent_size && copy.least % LOG_PAGE == 0)
        folder->extent_size = copy.least;
    *(struct extent_copy *)map_obtain(&folder->extents, KEY_OF(copy.number), sizeof copy) = copy;
}

/* The extents of a LOGPATH are in its folder called active. */
static void read_folder(struct inventory *inventory, const char *path)
{
    struct map names = {0};
    struct buf file = {0};
    struct stat status;

    if (!folder_try_list(&names, path))
        failure(&(struct place){.file = path}, "cannot open: %s", strerror(errno));
    MAP_EACH (name, &names, void) {
        buf_printf(buf_clear(&file), "%s/%.*s", path, SPAN_ARG(map_key(name)));
        if (stat(buf_string(&file), &status) != 0)
            continue;
        const uint64_t size = (uint64_t)status.st_size;

        if (S_ISREG(status.st_mode))
            add_file(inventory, span_of(path), map_key(name),
                     (struct extent_copy){.least = size, .most = size, .written = status.st_mtime});
        else if (span_is(map_key(name), "active"))
            read_folder(inventory, file.ptr);
    }
    map_free(&names);
    buf_free(&file);
}

/* A command, an error from ls or a sentence can name an extent that is not there. */
static bool is_prose(struct span line)
{
    size_t words = 0;
    bool has_number = false;

    if (amq_number(line) || mentions(line, "No such") || mentions(line, "not found") ||
        mentions(line, "not exist") || span_has(line, "$ ") || span_has(line, "# ") ||
        span_has(line, "???") || span_starts(line, SPAN("rm ")) ||
        span_starts(line, SPAN("removed ")) || span_starts(line, SPAN("ls:")))
        return true;
    for (struct span word; (word = span_take_word(&line)).len;) {
        words += span_all(word, is_alnum) && !span_any(word, is_digit) && !span_is(word, "active");
        has_number = has_number || is_digit(word.ptr[0]);
    }
    return words >= 2 && !has_number;
}

static struct span take_path(struct span *line)
{
    size_t len = 0;

    while (len < line->len && !is_one_of(line->ptr[len], " \t,;\"'*"))
        len++;
    const struct span path = span_first(*line, len);

    *line = span_from(*line, len + 1);
    return path;
}

/*
 * Listings differ in their columns, so the size is the last word that is 0 or looks like a size.
 * Only a long listing, with a mode or a time, surely counts bytes: others may count blocks.
 */
static struct extent_copy copy_shown(struct span line)
{
    const bool has_mode = span_has(line, "-rw") || span_has(line, "-r-"),
               is_long = has_mode || span_has(line, ":");
    uint64_t least = 0, most = UINT64_MAX;

    if (span_has(line, " -> ") || span_has(line, "<SYMLINK>"))
        return (struct extent_copy){.is_link = true, .most = most};
    for (uint64_t number, before = 0; line.len; before = number) {
        struct span word = take_path(&line);
        const bool goes_on = before && word.ptr[-1] == ',' && word.len <= 3; /* 4,096 or 4,1M */

        number = 0;
        if (!span_take_u64(&word, &number) || number >= SIZE_LIMIT)
            continue;
        const size_t power = word.len ? span_index(SPAN("BKMG"), word.ptr[word.len - 1]) : 0;

        if (goes_on)
            number = power ? before : 1000 * before + number;
        if (power == 0 && (number == 0 || number > 9999 || goes_on)) {
            least = most = number;
        } else if (power == 0 && has_mode && most == UINT64_MAX) {
            most = 9999;
        } else if (power > 0 && power != NOT_FOUND) { /* rounded, up or down */
            least = (number - (number > 0)) << 10 * power;
            most = ((number + 1) << 10 * power) - 1;
        }
    }
    return is_long || most == 0 ? (struct extent_copy){.least = least, .most = most}
                                : (struct extent_copy){.most = UINT64_MAX};
}

/* `heading` is the folder that ls -R or dir last announced. */
static void read_names(struct inventory *inventory, struct span heading, struct span line)
{
    const struct extent_copy copy = copy_shown(line);

    line = span_first(line, span_find(line, SPAN(" -> ")));
    while (line.len) {
        const struct span path = take_path(&line);
        size_t at = path.len;

        while (at > 0 && !is_one_of(path.ptr[at - 1], "/\\"))
            at--;
        add_file(inventory, at ? span_first(path, at - 1) : heading, span_from(path, at), copy);
    }
}

void inventory_read(struct inventory *inventory, struct source *source)
{
    struct log_map_reader reader = {.inventory = inventory};
    struct buf heading = {0};

    for (struct span line; source_plain_line(source, &line);) {
        line = span_trim(line);
        log_map_take(&reader, line, &source->place);
        if (span_ends(line, SPAN(":")) && span_index(line, ' ') == NOT_FOUND)
            buf_set(&heading, span_first(line, smaller(line.len - 1, KIB)));
        else if (span_has(line, ":\\") && extent_find(line) == NO_EXTENT && !span_has(line, ">"))
            buf_set(&heading, span_part(line, span_find(line, SPAN(":\\")) - 1, KIB));
        else if (extent_find(line) != NO_EXTENT && is_prose(line))
            warning(&source->place, "passed over: this line names an extent but is no listing, so "
                                    "that extent is not counted as there");
        else
            read_names(inventory, buf_span(&heading), line);
    }
    buf_free(&heading);
}

void inventory_load(struct inventory *inventory, const char *argument)
{
    const size_t before = map_count(&inventory->folders) + inventory->maps.count;
    const char *equals = strchr(argument, '=');
    struct origin *origin = &inventory->origin;
    struct source source;
    struct stat status;

    inventory->given++;
    *origin = (struct origin){argument, NO_MOMENT, NO_SPAN};
    if (equals && stat(argument, &status) != 0)
        *origin =
            (struct origin){equals + 1, NO_MOMENT, span_at(argument, (size_t)(equals - argument))};
    if (stat(origin->file, &status) == 0 && S_ISDIR(status.st_mode)) {
        read_folder(inventory, origin->file);
    } else {
        if (!source_open(&source, origin->file))
            return;
        origin->saved = source.modified;
        if (!advice_for_binary(source_peek(&source, KIND_START_SIZE)))
            inventory_read(inventory, &source);
        source_close(&source);
    }
    if (map_count(&inventory->folders) + inventory->maps.count == before)
        failure(&(struct place){.file = origin->file},
                "no extent or log data set is listed here: give -l the queue manager's LOGPATH, or "
                "text: a list of names such as S0000012.LOG, or the output of CSQJU004");
}

void inventory_free(struct inventory *inventory)
{
    MAP_EACH (folder, &inventory->folders, struct log_folder)
        map_free(&folder->extents);
    map_free(&inventory->folders);
    for (size_t i = 0; i < inventory->maps.count; i++)
        free(inventory->maps.items[i].data_sets.items);
    free(inventory->maps.items);
    map_free(&inventory->names);
}

/* In a queue manager's folder name, "." becomes "!" and "/" becomes "&". */
static bool is_folder_name_of(struct span part, struct span qmgr)
{
    bool same = part.len && part.len == qmgr.len;

    for (size_t i = 0; same && i < part.len; i++)
        same = qmgr.ptr[i] == (part.ptr[i] == '!' ? '.' : part.ptr[i] == '&' ? '/' : part.ptr[i]);
    return same;
}

/* MQ keeps a log in NAME/active, by default below a folder that is called log. */
static struct span qmgr_in_path(struct span path)
{
    struct span found = NO_SPAN, before = NO_SPAN;

    while (path.len) {
        const struct span part = span_take_until(&path, '/');

        if (span_is_nocase(before, "log")
                ? !span_is(part, "active") && (span_is(path, "active") || !span_any(part, is_lower))
                : span_is(path, "active") && span_any(part, is_upper) && !span_any(part, is_lower))
            found = part;
        before = part;
    }
    return found;
}

/* How well a folder is shown to be a queue manager's log path. */
enum folder_fit { FIT_NOT_ITS_OWN, FIT_ELSEWHERE, FIT_POSSIBLE, FIT_ACTIVE, FIT_LOG_PATH };

static enum folder_fit fit_of(const struct log_folder *folder, struct claimant claimant)
{
    const struct span named = qmgr_in_path(folder->path);
    const bool can_compare = claimant.log_path.len &&
                             (span_starts(folder->path, SPAN("/")) || span_has(folder->path, ":/"));
    struct span rest = folder->path;
    bool is_own = claimant.alone && !(named.len && claimant.name.len);

    if (folder->origin.owner.len && !span_equal(folder->origin.owner, claimant.name))
        return FIT_NOT_ITS_OWN;
    if (can_compare && span_take(&rest, claimant.log_path) &&
        (!rest.len || span_is(rest, "/active")))
        return FIT_LOG_PATH;
    for (rest = named.len ? named : folder->path; rest.len;)
        is_own |= is_folder_name_of(span_take_until(&rest, '/'), claimant.name);
    if (!is_own && !folder->origin.owner.len)
        return FIT_NOT_ITS_OWN;
    if (can_compare && !folder->origin.owner.len)
        return FIT_ELSEWHERE;
    if (span_ends(folder->path, SPAN("active")))
        return FIT_ACTIVE;
    return mentions(folder->path, "archiv") ? FIT_ELSEWHERE : FIT_POSSIBLE;
}

static bool holds(const struct log_folder *folder, extent number, uint64_t size)
{
    const struct extent_copy *copy = map_find(&folder->extents, KEY_OF(number));

    return copy && copy->most > 0 && copy->most >= size;
}

struct holdings inventory_extents(const struct inventory *inventory, struct claimant claimant,
                                  bool in_log_path)
{
    struct holdings held = {.newest_link = NO_EXTENT};
    enum folder_fit least = in_log_path ? FIT_POSSIBLE : FIT_ELSEWHERE;
    struct buf log_path = {0};
    size_t active_folders = 0;

    claimant.log_path = add_path(&log_path, claimant.log_path);
    MAP_EACH (folder, &inventory->folders, const struct log_folder)
        active_folders += span_ends(folder->path, SPAN("active"));
    claimant.alone &= active_folders < 2;
    MAP_EACH (folder, &inventory->folders, const struct log_folder) {
        const enum folder_fit fit = fit_of(folder, claimant);

        least = in_log_path && fit > least ? fit : least;
        if (fit != FIT_NOT_ITS_OWN && folder->extent_size > claimant.extent_size)
            claimant.extent_size = folder->extent_size;
    }
    MAP_EACH (folder, &inventory->folders, const struct log_folder) {
        if (fit_of(folder, claimant) < least)
            continue;
        held.is_known = true;
        keep_oldest(&held.oldest_list, folder->origin);
        MAP_EACH (copy, &folder->extents, const struct extent_copy) {
            const int32_t ahead = extent_distance(claimant.current, copy->number);
            int64_t *written = ahead ? &held.next_written : &held.current_written;
            bool counts = holds(folder, copy->number, claimant.extent_size);

            if (ahead <= USUAL_LAG && copy->written > *written)
                *written = copy->written;
            /* Any list of the same place that reaches CURRLOG shows what is gone. */
            MAP_EACH (other, &inventory->folders, const struct log_folder)
                if (!holds(other, copy->number, claimant.extent_size) &&
                    map_find(&other->extents, KEY_OF(claimant.current)) &&
                    fit_of(other, claimant) >= least &&
                    (in_log_path || (other->path.len && span_equal(other->path, folder->path))))
                    counts = false;
            if (counts)
                *(extent *)map_obtain(&held.extents, map_key(copy), sizeof(extent)) = copy->number;
            if (copy->is_link)
                held.newest_link = later_of(held.newest_link, copy->number);
        }
    }
    buf_free(&log_path);
    return held;
}
