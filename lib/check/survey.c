#include "check/survey.h"

#include "mq/stored.h"

enum { LONGEST_HEADER = 8192, LONGEST_PART_HEADER = 256, NO_HINT = -1 };

static void take_head(struct survey *survey, const struct row *row)
{
    const struct span bytes = row->bytes.body;
    const size_t at = span_find(span_first(bytes, LONGEST_HEADER), SPAN(PROBE_MARK));
    struct span line = span_from(span_from(bytes, at), strlen(PROBE_MARK));
    uint64_t n;

    if (!span_take_u64(&line, &n) || n >= PROBE_MESSAGES || survey->specimens[n].bytes.len ||
        !span_starts(line, SPAN(" at byte 000000000")))
        return;
    struct specimen *specimen = &survey->specimens[n];

    buf_set(&specimen->bytes, bytes);
    specimen->mark_at = at;
    specimen->slot = (uint32_t)span_u64_or(row->col[COL_SLOT], UINT32_MAX);
    specimen->time = moment_parse(row->col[COL_TIME]);
}

/* A part's header ends where the body goes on, and each line of that says how far on it is. */
static void take_part(struct survey *survey, const struct row *row)
{
    const struct span bytes = row->bytes.body;
    size_t at = span_find(span_first(bytes, LONGEST_PART_HEADER), SPAN(PROBE_MARK));

    if (span_from(bytes, at).len < PROBE_LINE)
        return;
    if (survey->large_body.len == 0)
        probe_body(&survey->large_body, PROBE_LARGE);
    size_t offset = span_find(buf_span(&survey->large_body), span_part(bytes, at, PROBE_LINE));

    if (offset == NOT_FOUND)
        return;
    for (; at && offset && bytes.ptr[at - 1] == survey->large_body.ptr[offset - 1]; at--)
        offset--;
    survey->part_headers_differ |= survey->parts && at != survey->part_header_size;
    survey->part_header_size = at;
    if (survey->parts++ == 0 || offset < survey->earliest_offset) {
        survey->earliest_offset = offset;
        survey->earliest_slot = (uint32_t)span_u64_or(row->col[COL_SLOT], 0);
    }
}

void survey_take(void *survey, struct row *row)
{
    if (row_has(row, ATTR_ERROR) && !row_has(row, ATTR_UNREAD))
        return;
    if (stored_starts(row->bytes.body))
        take_head(survey, row);
    else
        take_part(survey, row);
}

/* What one message should hold. */
struct expectation {
    struct descriptor md;
    size_t properties_size, body_size;
};

struct field_search {
    const struct survey *survey;
    const struct layout *layout;
    struct expectation expected[PROBE_MESSAGES];
    enum byte_order order;
    size_t header_size;
    bool is_taken[LONGEST_HEADER];
    struct buf *notes;

    /* What is sought: a field of the descriptor, or else an item of the layout. */
    const struct descriptor_field *field;
    enum layout_item item;
};

static bool holds_field(const struct field_search *search, unsigned n, struct span here)
{
    const struct descriptor_field *field = search->field;
    const struct descriptor *md = &search->expected[n].md;

    if (field->type != FIELD_NUMBER)
        return span_starts(here, descriptor_bytes(md, field)) ||
               (field->member == offsetof(struct descriptor, format) && probe_has_properties(n) &&
                span_starts(here, SPAN("MQHRF2  ")));
    const int32_t value = read_i32(here, 0, search->order);

    /* Only a message in a group needs version 2. */
    return value == descriptor_number(md, field) ||
           (field->member == offsetof(struct descriptor, version) && value == 1 && !md->flags);
}

static moment arrival_of(uint32_t high, uint32_t low)
{
    return high >> 31 ? (moment)((uint64_t)(high & INT32_MAX) << 32 | low) : 0;
}

/* Without a Creation Time to compare it with, the low word can only be known by its place. */
static bool holds_arrival_low(const struct field_search *search, const struct specimen *specimen,
                              size_t at)
{
    const struct span bytes = buf_span(&specimen->bytes);
    const int high_at = search->layout->item[LAYOUT_ARRIVAL_HIGH];

    if (high_at == LAYOUT_ABSENT)
        return false;
    const uint32_t low = read_u32(bytes, at, search->order);
    const moment arrival = arrival_of(read_u32(bytes, (size_t)high_at, search->order), low);

    if (specimen->time == NO_MOMENT)
        return at == (size_t)high_at + 4 && low != 0;
    return arrival > specimen->time - 5 * SECOND && arrival < specimen->time + SECOND;
}

static bool holds_item(const struct field_search *search, unsigned n, size_t at, size_t size)
{
    const struct specimen *specimen = &search->survey->specimens[n];
    const struct span bytes = buf_span(&specimen->bytes);
    const uint32_t value =
        size == 2 ? read_u16(bytes, at, search->order) : read_u32(bytes, at, search->order);

    switch (search->item) {
    case LAYOUT_MD_EYECATCHER:
        return span_starts(span_from(bytes, at), SPAN("MD  "));
    case LAYOUT_BODY_LENGTH:
        return value == search->expected[n].body_size;
    case LAYOUT_PROPERTIES_LENGTH:
        return value == search->expected[n].properties_size;
    case LAYOUT_MAP_INDEX:
        return value == specimen->slot;
    case LAYOUT_NEXT_PIECE:
        return value == (n == PROBE_LARGE ? search->survey->earliest_slot : 0);
    case LAYOUT_HEADER_LENGTH:
        return value == search->header_size;
    case LAYOUT_BLOCKS:
        return n == PROBE_LARGE || value == (bytes.len + STORED_BLOCK - 1) / STORED_BLOCK;
    case LAYOUT_NEXT_MESSAGE:
        return read_u64(bytes, at, search->order) == UINT64_MAX;
    case LAYOUT_ARRIVAL_HIGH:
        return arrival_of(value, 0) > moment_of_date((struct date){1995, 1, 1}) &&
               arrival_of(value, 0) < moment_of_date((struct date){2100, 1, 1});
    case LAYOUT_ARRIVAL_LOW:
        return holds_arrival_low(search, specimen, at);
    default: /* the header's version */
        return value >= 1 && value <= UINT8_MAX &&
               value == read_u32(buf_span(&search->survey->specimens[0].bytes), at, search->order);
    }
}

static bool fits_all(const struct field_search *search, size_t at, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (search->is_taken[at + i])
            return false;
    for (unsigned n = 0; n < PROBE_MESSAGES; n++)
        if (search->field
                ? !holds_field(search, n,
                               span_from(buf_span(&search->survey->specimens[n].bytes), at))
                : !holds_item(search, n, at, size))
            return false;
    return true;
}

static int absent(struct field_search *search, const char *name, const char *reason)
{
    buf_printf(search->notes, "# %s is absent: %s.\n", name, reason);
    return LAYOUT_ABSENT;
}

/*
 * The one place that fits. A value that cannot be varied may fit in several, and then `hint`, the
 * place that MQ's published structures give it beside a field already found, decides.
 */
static int place(struct field_search *search, const char *name, size_t size, int hint)
{
    const size_t step = search->field && search->field->type != FIELD_NUMBER ? 1 : smaller(size, 4);
    size_t count = 0;
    int found = LAYOUT_ABSENT;

    for (size_t at = 0; at + size <= search->header_size; at += step)
        if (fits_all(search, at, size) && (count++ == 0 || (int)at == hint))
            found = (int)at;
    if (count == 0)
        return absent(search, name, "no place holds its value in every message");
    if (count > 1 && found != hint)
        return absent(search, name, "several places hold its value");
    if (count > 1)
        buf_printf(search->notes,
                   "# %s fits in %zu places, and %d is beside its usual neighbour.\n", name, count,
                   found);
    memset(search->is_taken + found, true, size);
    return found;
}

static int place_item(struct field_search *search, enum layout_item item, const char *name,
                      size_t size, int hint)
{
    search->field = NULL;
    search->item = item;
    return place(search, name, size, hint);
}

static int after(int neighbour)
{
    return neighbour == LAYOUT_ABSENT ? NO_HINT : neighbour + 4;
}

/* Version and Persistence are the same in every message, so they choose after the others. */
static void place_fields(struct field_search *search, struct layout *layout, bool constants)
{
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++) {
        const struct descriptor_field *field = search->field = &descriptor_fields[i];
        const int hint = field->member == offsetof(struct descriptor, version)
                             ? after(layout->item[LAYOUT_MD_EYECATCHER])
                             : NO_HINT;
        const bool is_persistence = field->member == offsetof(struct descriptor, persistence);

        if (constants != (is_persistence || field->member == offsetof(struct descriptor, version)))
            continue;
        if (field->member == offsetof(struct descriptor, backout_count))
            layout->field[i] = absent(search, field->name, "a put cannot set it");
        else
            layout->field[i] = place(search, field->name, field->size,
                                     is_persistence ? after(layout->field[i - 1]) : hint);
    }
}

static void place_all(struct field_search *search, struct layout *layout)
{
    const struct survey *survey = search->survey;
    int *item = layout->item;

    memset(search->is_taken, true, strlen("AQRH"));
    item[LAYOUT_HEADER_SIZE] = (int)search->header_size;
    item[LAYOUT_PART_HEADER_SIZE] = survey->part_headers_differ ? 0 : (int)survey->part_header_size;
    place_fields(search, layout, false);
#define PLACE(which, name, size, hint) (item[which] = place_item(search, which, name, size, hint))
    PLACE(LAYOUT_MD_EYECATCHER, "StrucId", 4, NO_HINT);
    PLACE(LAYOUT_BODY_LENGTH, "BodyLength", 4, NO_HINT);
    PLACE(LAYOUT_MAP_INDEX, "MapIndex", 4, NO_HINT);
    if (search->expected[PROBE_LARGE - 1].properties_size)
        PLACE(LAYOUT_PROPERTIES_LENGTH, "PropertiesLength", 4, NO_HINT);
    else
        item[LAYOUT_PROPERTIES_LENGTH] =
            absent(search, "PropertiesLength", "the properties were not stored apart");
    if (survey->earliest_slot)
        PLACE(LAYOUT_NEXT_PIECE, "NextPiece", 4, NO_HINT);
    else
        item[LAYOUT_NEXT_PIECE] = absent(search, "NextPiece", "no later piece has a MapIndex");
    PLACE(LAYOUT_BLOCKS, "Blocks", 2, NO_HINT);
    PLACE(LAYOUT_HEADER_LENGTH, "HeaderLength", 2, NO_HINT);
    PLACE(LAYOUT_ARRIVAL_HIGH, "ArrivalHigh", 4, NO_HINT);
    if (PLACE(LAYOUT_ARRIVAL_LOW, "ArrivalLow", 4, NO_HINT) == LAYOUT_ABSENT &&
        item[LAYOUT_ARRIVAL_HIGH] != LAYOUT_ABSENT)
        item[LAYOUT_ARRIVAL_HIGH] = absent(search, "ArrivalHigh", "it is no use alone");
    PLACE(LAYOUT_NEXT_MESSAGE, "NextMessage", 8, NO_HINT);
    place_fields(search, layout, true);
    PLACE(LAYOUT_VERSION, "HeaderVersion", 4, after(0));
#undef PLACE
}

/* The header ends where the body of a message without properties starts. */
static bool measure(struct field_search *search)
{
    struct buf body = {0};
    bool agrees = true;

    search->header_size = search->survey->specimens[0].mark_at;
    for (unsigned n = 0; n < PROBE_MESSAGES; n++) {
        const struct specimen *specimen = &search->survey->specimens[n];
        const struct span between = span_from(
            span_first(buf_span(&specimen->bytes), specimen->mark_at), search->header_size);
        struct expectation *expected = &search->expected[n];

        /* An RFH2 that was not turned into properties is part of the body. */
        probe_descriptor(&expected->md, n);
        expected->properties_size = smaller(between.len, span_find(between, SPAN("RFH ")));
        expected->body_size = between.len - expected->properties_size + probe_body(&body, n).len;
        agrees &= specimen->mark_at >= search->header_size &&
                  (probe_has_properties(n) || between.len == 0);
    }
    buf_free(&body);
    return agrees;
}

/* The order in which the body's length can be found. */
static enum byte_order find_order(struct field_search *search)
{
    search->item = LAYOUT_BODY_LENGTH;
    for (search->order = ORDER_BIG; search->order <= ORDER_LITTLE; search->order++)
        for (size_t at = 0; at + 4 <= search->header_size; at += 4)
            if (fits_all(search, at, 4))
                return search->order;
    return ORDER_UNKNOWN;
}

static enum survey_result search_for_layout(struct field_search *search, struct layout *layout)
{
    if (!measure(search)) {
        failure(NULL, "the probe's messages have headers of several sizes, which no layout can "
                      "describe: please send this dump to mqlog's maintainers");
        return SURVEY_FAILED;
    }
    if ((search->order = find_order(search)) == ORDER_UNKNOWN) {
        failure(NULL, "the probe's messages do not hold their lengths in either byte order: "
                      "please send this dump to mqlog's maintainers");
        return SURVEY_FAILED;
    }
    buf_printf(search->notes, "# From the probe, on a %s-endian queue manager.\n",
               search->order == ORDER_BIG ? "big" : "little");
    place_all(search, layout);
    const int version_at = layout->item[LAYOUT_VERSION];

    layout->accepted_count = 0;
    if (version_at != LAYOUT_ABSENT) {
        const uint32_t version = read_u32(buf_span(&search->survey->specimens[0].bytes),
                                          (size_t)version_at, search->order);

        layout->accepted[layout->accepted_count++] = version;
    }
    return version_at == LAYOUT_ABSENT || layout->item[LAYOUT_BODY_LENGTH] == LAYOUT_ABSENT ||
                   layout->item[LAYOUT_MD_EYECATCHER] == LAYOUT_ABSENT || layout_lacks(layout, true)
               ? SURVEY_LACKING
               : SURVEY_DONE;
}

enum survey_result survey_finish(struct survey *survey, struct layout *layout, struct buf *notes)
{
    struct field_search search = {.survey = survey, .layout = layout, .notes = notes};
    enum survey_result result = SURVEY_FAILED;
    unsigned found = 0;

    for (unsigned n = 0; n < PROBE_MESSAGES; n++)
        found += survey->specimens[n].bytes.len > 0;
    if (found == PROBE_MESSAGES)
        result = search_for_layout(&search, layout);
    else
        failure(NULL,
                "the dump holds %u of the probe's %d messages: load all that mqlog-check -p "
                "writes, and dump the log with -n 0 and without -d",
                found, PROBE_MESSAGES);
    for (unsigned n = 0; n < PROBE_MESSAGES; n++)
        buf_free(&survey->specimens[n].bytes);
    buf_free(&survey->large_body);
    return result;
}
