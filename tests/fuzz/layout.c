/* A layout file: what loads can be printed and loaded again, and keeps reading inside the header.
 */
#include "input/layout_file.h"
#include "mq/stored.h"
#include "target.h"

static bool load_and_print(struct span text, struct layout *layout, struct buf *printed)
{
    struct vocabulary vocabulary = {0};
    struct source source;

    layout_reset(layout);
    source_open_memory(&source, "input", text);
    const bool is_sound = layout_file_read(layout, &vocabulary, &source);

    if (is_sound)
        layout_file_print(layout, &vocabulary, printed);
    source_close(&source);
    vocabulary_free(&vocabulary);
    return is_sound;
}

/* The header gets exactly its own room, so that a sanitizer sees any read past it. */
static void read_header(const struct layout *layout)
{
    const size_t size = (size_t)layout->item[LAYOUT_HEADER_SIZE];
    char *header = memory_zeroed(size, 1);
    struct stored stored;

    header[layout->item[LAYOUT_VERSION]] = 4;
    span_copy(header + layout->item[LAYOUT_MD_EYECATCHER], SPAN("MD  "));
    span_copy(header, SPAN("AQRH"));
    if (layout->item[LAYOUT_HEADER_LENGTH] >= 0) {
        header[layout->item[LAYOUT_HEADER_LENGTH]] = (char)(size & 0xFF);
        header[layout->item[LAYOUT_HEADER_LENGTH] + 1] = (char)(size >> 8);
    }
    if (layout->field[0] >= 0)
        header[layout->field[0]] = 1;
    if (!stored_read(&stored, span_at(header, size), layout, ORDER_UNKNOWN))
        REQUIRE(stored.header_size == size);
    free(header);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buf first = {0}, second = {0};
    struct layout layout;

    if (load_and_print(span_at(data, size), &layout, &first)) {
        read_header(&layout);
        REQUIRE(load_and_print(buf_span(&first), &layout, &second));
        REQUIRE(span_equal(buf_span(&first), buf_span(&second)));
    }
    buf_free(&first);
    buf_free(&second);
    return 0;
}
