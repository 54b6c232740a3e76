#include "recovery/inventory.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "input/kind.h"
#include "recovery/keywords.h"

static struct log_folder *obtain_folder(struct inventory *inventory, struct span owner,
                                        struct span path)
{
    struct buf key = {0};

    buf_add(&key, owner);
    buf_add_char(&key, '=');
    buf_add(&key, path);
    struct log_folder *folder = map_obtain(&inventory->folders, buf_span(&key), sizeof *folder);

    buf_free(&key);
    folder->owner = owner;
    folder->path = span_from(map_key(folder), owner.len + 1);
    return folder;
}

/* R0000009.LOG is a spare: it shows that this is a log folder, but holds no records. */
static bool is_spare(struct span name)
{
    return name.len == 12 && to_upper(name.ptr[0]) == 'R' &&
           span_all(span_part(name, 1, 7), is_digit) && span_is_nocase(span_from(name, 8), ".LOG");
}

static bool add_file(struct inventory *inventory, struct span owner, struct span path,
                     struct span name)
{
    const extent number = extent_parse(name);

    if (number == NO_EXTENT && !is_spare(name))
        return false;
    struct log_folder *folder = obtain_folder(inventory, owner, path);

    if (number != NO_EXTENT)
        *ARRAY_PUSH(folder->extents) = number;
    return true;
}

/* A link that leads nowhere is no extent. */
static bool is_file(const char *folder, const char *name)
{
    struct buf path = {0};
    struct stat status;

    buf_printf(&path, "%s/%s", folder, name);
    const bool found = stat(buf_string(&path), &status) == 0 && S_ISREG(status.st_mode);

    buf_free(&path);
    return found;
}

static bool read_folder(struct inventory *inventory, struct span owner, const char *path)
{
    const struct place place = {.file = path};
    DIR *folder = opendir(path);
    bool found = false;

    if (!folder) {
        if (errno != ENOENT)
            failure(&place, "cannot open: %s", strerror(errno));
        return false;
    }
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));)
        if (is_file(path, entry->d_name))
            found = add_file(inventory, owner, span_of(path), span_of(entry->d_name)) || found;
    if (errno)
        failure(&place, "cannot read: %s", strerror(errno));
    closedir(folder);
    return found;
}

static void load_folder(struct inventory *inventory, struct span owner, const char *path)
{
    struct buf active = {0};

    buf_printf(&active, "%s/active", path);
    const bool above = read_folder(inventory, owner, path);

    if (!read_folder(inventory, owner, buf_string(&active)) && !above)
        failure(&(struct place){.file = path},
                "the folder has no log extent: give -l the queue manager's LOGPATH");
    buf_free(&active);
}

static bool is_letter(char c)
{
    return is_upper(c) || is_lower(c);
}

/* A command, an error from ls or a sentence can name an extent that is not there. */
static bool is_prose(struct span line)
{
    size_t words = 0;
    bool has_number = false;

    if (amq_number(line) || mentions(line, "No such") || mentions(line, "not found") ||
        mentions(line, "not exist") || span_has(line, "$ ") || span_has(line, "# ") ||
        span_starts(span_skip_blanks(line), SPAN("ls:")))
        return true;
    for (struct span word; (word = span_take_word(&line)).len;) {
        words += span_all(word, is_letter) && !span_is(word, "active");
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

/* `heading` is the folder that ls -R last announced. */
static bool read_names(struct inventory *inventory, struct span owner, struct span heading,
                       struct span line)
{
    bool found = false;

    while (line.len) {
        const struct span path = take_path(&line);
        size_t at = path.len;

        while (at > 0 && !is_one_of(path.ptr[at - 1], "/\\"))
            at--;
        if (add_file(inventory, owner, at ? span_first(path, at - 1) : heading,
                     span_from(path, at)))
            found = true;
    }
    return found;
}

void inventory_read(struct inventory *inventory, struct source *source, struct span owner)
{
    struct log_map_reader reader = {.maps = &inventory->maps, .owner = owner};
    const size_t maps_before = inventory->maps.all.count;
    struct buf heading = {0};
    bool found = false;

    inventory->given = true;
    for (struct span line; source_line(source, &line);) {
        line = span_trim(line);
        log_map_take(&reader, line, &source->place);
        if (span_ends(line, SPAN(":")) && span_index(line, ' ') == NOT_FOUND)
            buf_set(&heading, span_first(line, smaller(line.len - 1, KIB)));
        else if (extent_find(line) != NO_EXTENT && is_prose(line))
            warning(&source->place, "passed over: this line names an extent but is no listing");
        else
            found = read_names(inventory, owner, buf_span(&heading), line) || found;
    }
    buf_free(&heading);
    if (!found && inventory->maps.all.count == maps_before)
        failure(&(struct place){.file = source->place.file},
                "no extent or log data set is listed here: give -l a log folder, a list of names "
                "such as S0000012.LOG, or the output of CSQJU004");
}

static void load_file(struct inventory *inventory, struct span owner, const char *path)
{
    struct source source;

    if (!source_open(&source, path))
        return;
    if (!advice_for_binary(source_peek(&source, KIND_START_SIZE)))
        inventory_read(inventory, &source, owner);
    else
        failure(&source.place, "this is a compressed or binary file: give -l text, or a folder");
    source_close(&source);
}

void inventory_load(struct inventory *inventory, const char *argument)
{
    const char *equals = strchr(argument, '='), *path = argument;
    struct span owner = NO_SPAN;
    struct stat status;

    inventory->given = true;
    if (equals && stat(argument, &status) != 0) {
        owner = span_at(argument, (size_t)(equals - argument));
        path = equals + 1;
    }
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        load_folder(inventory, owner, path);
    else
        load_file(inventory, owner, path);
}

void inventory_free(struct inventory *inventory)
{
    MAP_EACH (folder, &inventory->folders, struct log_folder)
        free(folder->extents.items);
    map_free(&inventory->folders);
    log_maps_free(&inventory->maps);
}

/* In a queue manager's folder name, "." becomes "!" and "/" becomes "&". */
static bool is_folder_name_of(struct span part, struct span qmgr)
{
    for (size_t i = 0; part.len == qmgr.len && i < part.len; i++) {
        const char c = qmgr.ptr[i];

        if (part.ptr[i] != c && !(c == '.' && part.ptr[i] == '!') &&
            !(c == '/' && part.ptr[i] == '&'))
            return false;
    }
    return part.len && part.len == qmgr.len;
}

static bool path_names(struct span path, struct span qmgr)
{
    while (path.len) {
        const char separator = span_index(path, '/') < span_index(path, '\\') ? '/' : '\\';

        if (is_folder_name_of(span_take_until(&path, separator), qmgr))
            return true;
    }
    return false;
}

static bool is_active_folder(const struct log_folder *folder)
{
    return span_ends(folder->path, SPAN("active")) || span_ends(folder->path, SPAN("active/"));
}

bool inventory_extents(const struct inventory *inventory, struct span qmgr, bool alone,
                       extent_list *into)
{
    size_t active_folders = 0;
    bool found = false;

    MAP_EACH (folder, &inventory->folders, const struct log_folder)
        active_folders += is_active_folder(folder);
    MAP_EACH (folder, &inventory->folders, const struct log_folder) {
        const bool may_be_anothers = (is_active_folder(folder) && active_folders > 1) ||
                                     (qmgr.len && span_has(folder->path, "/var/mqm/log/"));

        if (folder->owner.len ? !span_equal(folder->owner, qmgr)
                              : !path_names(folder->path, qmgr) && (!alone || may_be_anothers))
            continue;
        found = true;
        for (size_t i = 0; i < folder->extents.count; i++)
            *ARRAY_PUSH(*into) = folder->extents.items[i];
    }
    return found;
}
