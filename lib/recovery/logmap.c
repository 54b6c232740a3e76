/* Reads print log map. Values are told by their shape, since the columns vary. */
#include "base/hex.h"
#include "input/kind.h"
#include "recovery/inventory.h"
#include "recovery/keywords.h"

enum { ACTIVE_1 = 1, ACTIVE_2 = 2, ARCHIVE_1 = 4, ARCHIVE_2 = 8 };

unsigned log_map_section(struct span line)
{
    line = without_control(line);
    if (span_has(line, "SETS") && take_words(&line, "ACTIVE LOG COPY"))
        return span_starts(line, SPAN("2")) ? ACTIVE_2 : ACTIVE_1;
    if (span_has(line, "SETS") && take_words(&line, "ARCHIVE LOG COPY"))
        return span_starts(line, SPAN("2")) ? ARCHIVE_2 : ARCHIVE_1;
    return 0;
}

static struct log_map *current_map(struct log_map_reader *reader)
{
    struct inventory *inventory = reader->inventory;

    if (!reader->started)
        *ARRAY_PUSH(inventory->maps) =
            (struct log_map){.origin = inventory->origin, .written_at = NO_MOMENT};
    reader->started = true;
    return &inventory->maps.items[inventory->maps.count - 1];
}

/* Passes over the slashes between values, and carriage control that stands alone. */
static struct span take_value(struct span *line)
{
    struct span word;

    do {
        word = span_take_word(line);
        span_take(&word, SPAN("/"));
        if (span_ends(word, SPAN("/")))
            word.len--;
    } while (word.len <= 1 && line->len);
    return word;
}

/* Carriage control that touches the first value gives it an odd number of digits. */
static struct span take_first_value(struct span *line)
{
    const struct span word = take_value(line);

    return word.len % 2 ? without_control(word) : word;
}

/* An LRSN is the top 6 bytes of the store clock. */
static moment lrsn_time(struct span word)
{
    uint64_t lrsn;

    if (word.len != 12 || !hex_to_u64(word, &lrsn) || lrsn == 0 || lrsn == UINT64_C(0xFFFFFFFFFFFF))
        return NO_MOMENT;
    return (int64_t)lrsn * 16 - INT64_C(2208988800) * SECOND;
}

static moment take_time(struct span date, struct span *line)
{
    struct span clock_text = take_value(line);
    const int64_t clock = moment_take_clock(&clock_text);
    const moment midnight = date_parse(date);

    return midnight == NO_MOMENT || clock == NO_MOMENT || midnight < 0 ? NO_MOMENT
                                                                       : midnight + clock;
}

/* An LRSN is free of time zones, so it is preferred unless no zone can explain the difference. */
static moment best_time(moment by_lrsn, moment printed)
{
    if (by_lrsn == NO_MOMENT || printed == NO_MOMENT)
        return by_lrsn == NO_MOMENT ? printed : by_lrsn;
    return by_lrsn - printed > DAY || printed - by_lrsn > DAY ? printed : by_lrsn;
}

static void continue_entry(struct log_map_reader *reader, struct data_set *entry, struct span line)
{
    const struct span status = text_after(line, "STATUS"), first = take_first_value(&line);

    entry->unusable =
        entry->unusable || span_starts(status, SPAN("NEW")) || span_has(status, "STOPPED");
    if (!reader->has_lrsns && lrsn_time(first) != NO_MOMENT) {
        reader->has_lrsns = true;
        entry->start = best_time(lrsn_time(first), entry->start);
        entry->end = best_time(lrsn_time(take_value(&line)), entry->end);
    } else if (!reader->has_times) {
        const moment start = take_time(first, &line);
        const struct span second = take_value(&line);

        if (start == NO_MOMENT)
            return;
        reader->has_times = true;
        entry->start = best_time(entry->start, start);
        entry->end = best_time(entry->end, take_time(second, &line));
    }
}

static void begin_entry(struct log_map_reader *reader, struct span line, const struct place *place)
{
    struct data_set entry = {.start = NO_MOMENT, .end = NO_MOMENT};
    struct span rest = line;
    const struct span first = take_first_value(&rest), last = take_value(&rest);
    const bool has_first = address_parse(first, &entry.first),
               has_last = address_parse(last, &entry.last);

    reader->in_entry = reader->has_times = reader->has_lrsns = false;
    if (!has_first && !has_last) /* the BSDS, or an empty data set */
        return;
    struct log_map *map = current_map(reader);

    if (!has_first || !has_last || entry.last < entry.first || first.len != last.len) {
        damage(place, "the data set's RBA range cannot be read: print the log map again");
        map->damaged = true;
    } else if (entry.last > 0) {
        entry.name = map_intern(&reader->inventory->names, name_after(line, "DSN"));
        entry.unusable = span_has(line, "STATUS=NEW") || span_has(line, "STATUS=STOPPED");
        *ARRAY_PUSH(map->data_sets) = entry;
        map->reach = entry.first > map->reach ? entry.first : map->reach;
        reader->in_entry = true;
    }
}

/* A heading comes again on each page, but a section that was left never does. */
static void begin_section(struct log_map_reader *reader, unsigned section)
{
    if (section != reader->section && (reader->sections_seen & section))
        *reader = (struct log_map_reader){.inventory = reader->inventory};
    reader->in_entry = reader->in_entry && section == reader->section;
    reader->section = section;
    reader->sections_seen |= section;
    if (section & (ACTIVE_1 | ACTIVE_2))
        current_map(reader)->has_active_logs = true;
}

void log_map_take(struct log_map_reader *reader, struct span line, const struct place *place)
{
    struct span rest = without_control(line);

    if (log_map_section(line)) {
        begin_section(reader, log_map_section(line));
    } else if (take_words(&rest, "HIGHEST RBA WRITTEN")) {
        *reader = (struct log_map_reader){.inventory = reader->inventory};
        struct log_map *map = current_map(reader);

        address_parse(take_value(&rest), &map->highest_written);
        map->reach = map->highest_written;
        const struct span date = take_value(&rest);

        map->written_at = take_time(date, &rest);
    } else if (span_has(line, "DSN=")) {
        begin_entry(reader, line, place);
    } else if (span_has(line, " QUEUE") || span_has(line, " HISTORY") ||
               span_has(line, " RECORD")) {
        reader->in_entry = false;
    } else if (reader->in_entry) {
        struct log_map *map = current_map(reader);

        continue_entry(reader, &map->data_sets.items[map->data_sets.count - 1], line);
    }
}
