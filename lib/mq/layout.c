#include "mq/layout.h"

enum { LARGEST = 65535 };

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
}

static void print_entry(struct buf *out, const char *name, int value, size_t size)
{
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
        print_entry(out, items[i].name, layout->item[i], items[i].size);
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        print_entry(out, descriptor_fields[i].name, layout->field[i], descriptor_fields[i].size);
}

static int *entry_named(struct layout *layout, struct span name)
{
    for (size_t i = 0; i < LAYOUT_ITEMS; i++)
        if (span_is_nocase(name, items[i].name))
            return &layout->item[i];
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (span_is_nocase(name, descriptor_fields[i].name))
            return &layout->field[i];
    return NULL;
}

static bool fits(const struct layout *layout, const char *file, const char *name, int at,
                 size_t size)
{
    if (at < 0 || at + (int)size <= layout->item[LAYOUT_HEADER_SIZE])
        return true;
    failure(&(struct place){.file = file}, "%s at %d does not fit in a HeaderSize of %d", name, at,
            layout->item[LAYOUT_HEADER_SIZE]);
    return false;
}

static bool is_usable(const struct layout *layout, const char *file)
{
    for (size_t i = 0; i < LAYOUT_ITEMS; i++) {
        if (items[i].required && layout->item[i] < 0) {
            failure(&(struct place){.file = file}, "%s cannot be -1", items[i].name);
            return false;
        }
        if (items[i].size && !fits(layout, file, items[i].name, layout->item[i], items[i].size))
            return false;
    }
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (!fits(layout, file, descriptor_fields[i].name, layout->field[i],
                  descriptor_fields[i].size))
            return false;
    return true;
}

bool layout_load(struct layout *layout, struct source *source)
{
    size_t entries = 0;

    for (struct span line; source_line(source, &line);) {
        line = span_take_until(&line, '#');
        const struct span name = span_take_word(&line);
        int *entry = entry_named(layout, name);
        int32_t value;

        if (name.len == 0)
            continue;
        if (!entry || !span_to_i32(span_trim(line), &value) || value < -1 || value > LARGEST) {
            failure(&source->place,
                    "expected a name from mqlog-decode -l and a number from -1 to %d", LARGEST);
            return false;
        }
        *entry = (int)value;
        entries++;
    }
    if (entries == 0)
        failure(&source->place, "the layout is empty: start from the output of mqlog-decode -l");
    return entries > 0 && is_usable(layout, source->place.file);
}
