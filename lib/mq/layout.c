#include "mq/layout.h"

#include <inttypes.h>

enum { LARGEST = 65535, SEEN_VERSION = 4, LAST_VERSION = 255 };

static const struct {
    const char *name;
    int usual;
    size_t size; /* 0 for an entry that is a size, not an offset */
    bool required;
} items[LAYOUT_ITEMS] = {
    [LAYOUT_HEADER_SIZE] = {"HeaderSize", 448, 0, true},
    [LAYOUT_PART_HEADER_SIZE] = {"PartHeaderSize", 0, 0, true},
    [LAYOUT_VERSION] = {"HeaderVersion", 4, 4, true},
    [LAYOUT_NEXT_MESSAGE] = {"NextMessage", 8, 8, false},
    [LAYOUT_NEXT_PIECE] = {"NextPiece", 20, 4, false},
    [LAYOUT_MAP_INDEX] = {"MapIndex", 24, 4, false},
    [LAYOUT_BLOCKS] = {"Blocks", 28, 2, false},
    [LAYOUT_HEADER_LENGTH] = {"HeaderLength", 30, 2, false},
    [LAYOUT_BODY_LENGTH] = {"BodyLength", 40, 4, true},
    [LAYOUT_ARRIVAL_HIGH] = {"ArrivalHigh", 148, 4, false},
    [LAYOUT_ARRIVAL_LOW] = {"ArrivalLow", 152, 4, false},
    [LAYOUT_MD_EYECATCHER] = {"StrucId", 160, 4, true},
    [LAYOUT_PROPERTIES_LENGTH] = {"PropertiesLength", 428, 4, false},
};

void layout_reset(struct layout *layout)
{
    for (size_t i = 0; i < LAYOUT_ITEMS; i++)
        layout->item[i] = items[i].usual;
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        layout->field[i] = descriptor_fields[i].stored_at;
    layout->accepted_count = 0;
}

bool layout_accepts(const struct layout *layout, uint32_t version)
{
    for (size_t i = 0; i < layout->accepted_count; i++)
        if (layout->accepted[i] == version)
            return true;
    return version == SEEN_VERSION;
}

/* False if there is no room for another version. */
static bool layout_accept(struct layout *layout, uint32_t version)
{
    if (!layout_accepts(layout, version) && layout->accepted_count < LAYOUT_VERSIONS)
        layout->accepted[layout->accepted_count++] = version;
    return layout_accepts(layout, version);
}

const char *layout_lacks(const struct layout *layout, bool for_replay)
{
    static const char *const needed[] = {"MsgId",          "CorrelId",    "Format",  "Encoding",
                                         "CodedCharSetId", "Persistence", "ReplyToQ"};

    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        for (size_t k = 0; layout->field[i] == LAYOUT_ABSENT && k < COUNT_OF(needed); k++)
            if (strcmp(descriptor_fields[i].name, needed[k]) == 0)
                return needed[k];
    for (size_t i = 0; for_replay && i < DESCRIPTOR_FIELDS; i++)
        if (layout->field[i] == LAYOUT_ABSENT && strcmp(descriptor_fields[i].name, "Expiry") == 0)
            return "Expiry"; /* the copy would never expire */
    return NULL;
}

/* A field that the built-in layout lacks too is written as -1, which every release reads. */
static void print_entry(struct buf *out, const char *name, int value, int usual, size_t size)
{
    if (value == LAYOUT_ABSENT && value != usual)
        buf_printf(out, "%s\tabsent", name);
    else
        buf_printf(out, "%s\t%d", name, value);
    if (size)
        buf_printf(out, "\t# %zu bytes", size);
    buf_add_char(out, '\n');
}

void layout_print(const struct layout *layout, struct buf *out)
{
    buf_add_string(out, "# The header of a stored message: two sizes, then offsets from AQRH.\n"
                        "# An offset of -1 means that the field is not there.\n");
    for (size_t i = 0; i < LAYOUT_ITEMS; i++)
        print_entry(out, items[i].name, layout->item[i], items[i].usual, items[i].size);
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        print_entry(out, descriptor_fields[i].name, layout->field[i],
                    descriptor_fields[i].stored_at, descriptor_fields[i].size);
    for (size_t i = 0; i < layout->accepted_count; i++)
        buf_printf(out, "AcceptVersion\t%" PRIu32 "\n", layout->accepted[i]);
}

static bool set_entry(int *entry, const char *name, bool required, struct span value,
                      const struct place *place)
{
    int32_t number = LAYOUT_ABSENT;

    if (!span_is_nocase(value, "absent") &&
        (!span_to_i32(value, &number) || number < LAYOUT_ABSENT || number > LARGEST)) {
        failure(place, "%s takes a decimal number from 0 to %d%s", name, LARGEST,
                required ? "" : ", or the word absent");
        return false;
    }
    if (required && number == LAYOUT_ABSENT) {
        failure(place, "%s cannot be -1 or absent: no message can be read without it", name);
        return false;
    }
    *entry = (int)number;
    return true;
}

static bool set_version(struct layout *layout, struct span value, const struct place *place)
{
    const uint64_t version = span_u64_or(value, 0);

    if (version >= 1 && version <= LAST_VERSION && layout_accept(layout, (uint32_t)version))
        return true;
    failure(place, "AcceptVersion takes one number from 1 to %d, on at most %d lines", LAST_VERSION,
            LAYOUT_VERSIONS);
    return false;
}

bool layout_set(struct layout *layout, struct layout_lines *lines, struct span name,
                struct span value, const struct place *place)
{
    for (size_t i = 0; i < LAYOUT_ITEMS; i++) {
        if (span_is_nocase(name, items[i].name)) {
            lines->item[i] = place->line;
            return set_entry(&layout->item[i], items[i].name, items[i].required, value, place);
        }
    }
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++) {
        if (span_is_nocase(name, descriptor_fields[i].name)) {
            lines->field[i] = place->line;
            return set_entry(&layout->field[i], descriptor_fields[i].name, false, value, place);
        }
    }
    if (span_is_nocase(name, "AcceptVersion"))
        return set_version(layout, value, place);
    failure(
        place,
        "expected a name from mqlog-decode -l, or RecordType, Label, AcceptVersion or LsnSlack, "
        "but found \"%.*s\"; see mqlog-layout(5)",
        SPAN_ARG(span_first(name, 40)));
    return false;
}

bool layout_fits(const struct layout *layout, const struct layout_lines *lines, const char *file)
{
    for (size_t i = 0; i < LAYOUT_ITEMS + DESCRIPTOR_FIELDS; i++) {
        const bool is_item = i < LAYOUT_ITEMS;
        const size_t k = is_item ? i : i - LAYOUT_ITEMS;
        const size_t size = is_item ? items[k].size : descriptor_fields[k].size;
        const int at = is_item ? layout->item[k] : layout->field[k];
        const uint64_t line = is_item ? lines->item[k] : lines->field[k];

        if (size && at >= 0 && at + (int)size > layout->item[LAYOUT_HEADER_SIZE]) {
            failure(&(struct place){file, line ? line : lines->item[LAYOUT_HEADER_SIZE], 0},
                    "%s at %d does not fit in a HeaderSize of %d",
                    is_item ? items[k].name : descriptor_fields[k].name, at,
                    layout->item[LAYOUT_HEADER_SIZE]);
            return false;
        }
    }
    return true;
}
