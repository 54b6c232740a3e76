#include "decode/header_checks.h"

static size_t rounded_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static bool header_holds(const struct stored_image *image, size_t number)
{
    for (size_t at = 0; at + 4 <= image->stored->header_size; at += 4)
        if (read_u32(image->bytes, at, image->stored->order) == number)
            return true;
    return false;
}

const char *length_problem(const struct stored_image *image)
{
    const struct stored *stored = image->stored;
    const size_t size = stored_size(stored), len = image->bytes.len, excess = len - size;
    const bool is_aligned = excess == 0 || len == rounded_up(size, 4) ||
                            len == rounded_up(size, 8) || len == rounded_up(size, 16) ||
                            len == rounded_up(size, STORED_BLOCK);

    /* A last piece is padded to the end of its own block, wherever that falls in the message. */
    if (image->was_joined ? excess >= STORED_BLOCK : len > rounded_up(size, STORED_BLOCK))
        return "the data is longer than its header says";
    if ((excess || image->was_joined) && stored->properties_size == 0 &&
        span_starts(span_from(image->bytes, stored->header_size), SPAN(PROPERTIES_MARK)))
        return "the message has properties, which its header does not count";
    if (!is_aligned && header_holds(image, stored->body_size + excess))
        return "the data is longer than its header says, and fits a length elsewhere in it";
    return NULL;
}

static bool is_not_zero(char c)
{
    return c != '\0';
}

bool padding_is_suspect(const struct stored_image *image, int64_t record)
{
    return (record < 0 || (record == 0 && image->stored->body_size == 0)) &&
           span_any(span_from(image->bytes, stored_size(image->stored)), is_not_zero);
}

/* MQPUT refuses a message with a value outside these ranges. */
static const char *refused_number(const struct descriptor *md)
{
    enum { MOST = 999999999 };
    const struct {
        const char *name;
        int32_t value, least, most;
    } numbers[] = {
        {"MsgType", md->msg_type, 1, MOST},
        {"Feedback", md->feedback, 0, MOST},
        {"Priority", md->priority, -3, INT32_MAX},
        {"Persistence", md->persistence, -1, 2},
        {"MsgSeqNumber", md->seq_number, md->version > 1, MOST},
        {"Offset", md->offset, 0, MOST},
        {"OriginalLength", md->original_length, -1, INT32_MAX},
    };

    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].value < numbers[i].least || numbers[i].value > numbers[i].most)
            return numbers[i].name;
    return NULL;
}

static bool is_control(char c)
{
    return (unsigned char)c < ' ';
}

static bool is_binary(const char *field, size_t size)
{
    struct span text = span_at(field, size);

    while (text.len && text.ptr[text.len - 1] == '\0')
        text.len--;
    return span_any(text, is_control);
}

/* MQ lets an application put anything in these, so one odd value shows nothing. Two do. */
static const char *odd_values(const struct descriptor *md)
{
    const bool odd_encoding = (uint32_t)md->encoding > 0xFFF;
    const bool odd_ccsid = md->ccsid < -4 || md->ccsid > 65535;
    const bool odd_format = is_binary(md->format, sizeof md->format);
    const bool odd_time = is_binary(md->put_date, sizeof md->put_date) ||
                          is_binary(md->put_time, sizeof md->put_time);

    if (odd_encoding + odd_ccsid + odd_format + odd_time < 2)
        return NULL;
    return odd_encoding ? "Encoding" : odd_ccsid ? "CodedCharSetId" : "Format";
}

static bool is_in_longer_field(const struct layout *layout, size_t at, size_t len)
{
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (layout->field[i] >= 0 && descriptor_fields[i].size > len &&
            at >= (size_t)layout->field[i] &&
            at + len <= (size_t)layout->field[i] + descriptor_fields[i].size)
            return true;
    return false;
}

/* Whether PutDate and PutTime hold no time, while one stands where no field could have it. */
static bool time_is_elsewhere(const struct stored_image *image)
{
    const struct descriptor *md = &image->stored->md;
    const size_t half = sizeof md->put_date;

    if (span_all(span_at(md->put_date, half), is_digit) &&
        span_all(span_at(md->put_time, half), is_digit))
        return false;
    for (size_t at = 0; at + 2 * half <= image->stored->header_size; at += 4)
        if (span_all(span_part(image->bytes, at, 2 * half), is_digit) &&
            moment_of_mq(span_part(image->bytes, at, half),
                         span_part(image->bytes, at + half, half)) != NO_MOMENT &&
            !is_in_longer_field(image->layout, at, half))
            return true;
    return false;
}

/* Whether an id that MQ has made starts outside every field, while MsgId holds no such id. */
static bool id_is_elsewhere(const struct stored_image *image)
{
    const struct span mark = SPAN("AMQ "),
                      header = span_first(image->bytes, image->stored->header_size);

    if (span_starts(span_at(image->stored->md.msgid, ID_SIZE), mark))
        return false;
    const size_t at = span_find(header, mark);

    return at != NOT_FOUND && !is_in_longer_field(image->layout, at, 1);
}

/* Where the two lengths have changed places, they still add up. */
static bool lengths_are_swapped(const struct stored_image *image)
{
    enum { OWN_LENGTH_AT = 8 };
    const struct stored *stored = image->stored;
    const struct span block = span_part(image->bytes, stored->header_size, stored->properties_size);

    if (block.len == 0 || stored->properties_size == stored->body_size)
        return false;
    if (block.len < OWN_LENGTH_AT + 4 || !span_starts(block, SPAN(PROPERTIES_MARK)))
        return stored->body_size == 0;
    return read_u32(block, OWN_LENGTH_AT, stored->order) == stored->body_size;
}

const char *misplaced_field(const struct stored_image *image)
{
    const char *name = refused_number(&image->stored->md);

    if (name || (name = odd_values(&image->stored->md)))
        return name;
    if (time_is_elsewhere(image))
        return "PutDate";
    if (id_is_elsewhere(image))
        return "MsgId";
    return lengths_are_swapped(image) ? "PropertiesLength" : NULL;
}
