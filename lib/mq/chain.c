#include "mq/chain.h"

#include "mq/codepage.h"

const struct header_type header_types[] = {
    [HEADER_DLH] = {"DLH", "MQDEAD", "DLH ", DLH_SIZE, false, true, 108},
    [HEADER_XQH] = {"XQH", "MQXMIT", "XQH ", 428, false, true, 128},
    [HEADER_MDE] = {"MDE", "MQHMDE", "MDE ", 72, true, true, 12},
    [HEADER_RFH] = {"RFH", "MQHRF", "RFH ", RFH_SIZE, true, true, 12},
    [HEADER_RFH2] = {"RFH2", "MQHRF2", "RFH ", RFH2_SIZE, true, true, 12},
    [HEADER_CIH] = {"CIH", "MQCICS", "CIH ", 164, true, false, 12},
    [HEADER_IIH] = {"IIH", "MQIMS", "IIH ", 84, true, false, 12},
    [HEADER_WIH] = {"WIH", "MQHWIH", "WIH ", 120, true, true, 12},
    [HEADER_DH] = {"DH", "MQHDIST", "DH  ", 48, true, true, 12},
    [HEADER_RMH] = {"RMH", "MQHREF", "RMH ", 108, true, true, 12},
    [HEADER_EPH] = {"EPH", "MQHEPCF", "EPH ", 68, true, true, 12},
    [HEADER_OTHER] = {"OTHER", "MQH", NULL, 28, true, true, 12},
};

struct labels descriptor_labels(const struct descriptor *md)
{
    struct labels labels = {.encoding = md->encoding, .ccsid = md->ccsid};

    span_store(labels.format, sizeof labels.format,
               span_unpadded(span_at(md->format, FORMAT_SIZE)));
    return labels;
}

void descriptor_set_labels(struct descriptor *md, const struct labels *labels)
{
    memset(md->format, ' ', FORMAT_SIZE);
    memcpy(md->format, labels->format, strlen(labels->format));
    md->encoding = labels->encoding;
    md->ccsid = labels->ccsid;
}

static bool kind_of_format(const char *format, enum header_kind *kind)
{
    if (strncmp(format, "MQ", 2) != 0 || strcmp(format, "MQSTR") == 0)
        return false;
    for (*kind = HEADER_DLH; *kind != HEADER_OTHER; (*kind)++)
        if (strcmp(format, header_types[*kind].format) == 0)
            return true;
    return format[2] == 'H';
}

bool format_is_header(const char *format)
{
    enum header_kind kind;

    return kind_of_format(format, &kind);
}

/* An eye-catcher or a Format as a C string, without padding. */
static void read_name(char name[FORMAT_SIZE + 1], struct span field, bool ebcdic)
{
    span_store(name, FORMAT_SIZE + 1, field);
    for (char *c = name; ebcdic && *c; c++)
        *c = ebcdic_to_latin1(*c);
    name[span_unpadded(span_of(name)).len] = '\0';
}

static void read_next_labels(struct header *header, const struct labels *own)
{
    const struct header_type *type = &header_types[header->kind];
    struct labels *next = &header->next;

    read_name(next->format, span_part(header->bytes, type->next_at + 8, FORMAT_SIZE),
              ccsid_is_ebcdic(header->ccsid));
    if (type->relabels) {
        next->encoding = read_i32(header->bytes, type->next_at, header->order);
        next->ccsid = read_i32(header->bytes, type->next_at + 4, header->order);
    } else {
        next->encoding = own->encoding;
        next->ccsid = CCSID_INHERIT;
    }
    if (next->ccsid == CCSID_INHERIT || next->ccsid == 0)
        next->ccsid = header->ccsid;
}

/* Reads the eye-catcher and the version, and takes all the bytes to be the header's. */
static const char *read_start(struct header *header, enum header_kind kind, struct span bytes,
                              const struct labels *labels)
{
    const struct header_type *type = &header_types[kind];
    const bool ebcdic = bytes.len && span_byte(bytes, 0) >= 0x80;
    char eyecatcher[FORMAT_SIZE + 1];

    read_name(eyecatcher, span_first(bytes, 4), ebcdic);
    if (type->eyecatcher ? !span_is(span_unpadded(span_of(type->eyecatcher)), eyecatcher)
                         : !is_upper(eyecatcher[0]))
        return "has the wrong eye-catcher";
    *header = (struct header){.kind = kind,
                              .bytes = bytes,
                              .order = order_of_small_number(bytes, 4),
                              .ccsid = labels->ccsid};
    if (header->order == ORDER_UNKNOWN)
        return "has an impossible version";
    if (ebcdic != ccsid_is_ebcdic(labels->ccsid) || ccsid_is_utf16(labels->ccsid))
        header->ccsid = ebcdic ? CCSID_EBCDIC : CCSID_LATIN1;
    return NULL;
}

/* The bytes must reach the type's least size. */
static size_t stated_size(const struct header *header)
{
    const struct header_type *type = &header_types[header->kind];

    return type->sized ? read_u32(header->bytes, 8, header->order) : type->size;
}

const char *header_read(struct header *header, enum header_kind kind, struct span bytes,
                        const struct labels *labels)
{
    const size_t least = header_types[kind].size;
    const char *problem =
        bytes.len < least ? "is cut short" : read_start(header, kind, bytes, labels);

    if (problem)
        return problem;
    const size_t size = stated_size(header);

    if (size < least || size > bytes.len)
        return "has an impossible length";
    header->bytes = span_first(bytes, size);
    read_next_labels(header, labels);
    return NULL;
}

bool header_has_labels(const struct header *header)
{
    return header->bytes.len >= header_types[header->kind].next_at + 8 + FORMAT_SIZE;
}

bool chain_cut_header(const struct chain *chain, struct header *header)
{
    const struct span bytes = chain->payload;
    enum header_kind kind;

    if (!chain->problem || !kind_of_format(chain->labels.format, &kind) ||
        read_start(header, kind, bytes, &chain->labels))
        return false;
    if (header_has_labels(header))
        read_next_labels(header, &chain->labels);
    return bytes.len < header_types[kind].size ||
           (stated_size(header) > bytes.len && stated_size(header) <= MESSAGE_LIMIT);
}

struct labels labels_of_platform(const char *format, enum byte_order order, bool is_ebcdic)
{
    enum { ENCODING_X86 = 546, ENCODING_AIX = 273, ENCODING_ZOS = 785 };
    struct labels labels = {.encoding = order == ORDER_LITTLE ? ENCODING_X86
                                        : is_ebcdic           ? ENCODING_ZOS
                                                              : ENCODING_AIX,
                            .ccsid = is_ebcdic ? CCSID_EBCDIC : 0};

    span_store(labels.format, sizeof labels.format, span_of(format));
    return labels;
}

bool header_recognise(struct span bytes, struct labels *labels)
{
    struct header header;

    for (enum header_kind kind = HEADER_DLH; kind != HEADER_OTHER; kind++) {
        /* The two kinds of RFH differ only in their version. */
        if (read_start(&header, kind, bytes, &(struct labels){0}) ||
            (kind == HEADER_RFH && read_u32(bytes, 4, header.order) != 1))
            continue;
        *labels = labels_of_platform(header_types[kind].format, header.order,
                                     ccsid_is_ebcdic(header.ccsid));
        return true;
    }
    return false;
}

/* False if the header at `start` is of another kind, or its field is empty. */
static bool blank_field(struct buf *bytes, size_t start, enum header_kind kind, size_t at)
{
    const struct span rest = span_from(buf_span(bytes), start), field = span_part(rest, at, 8);
    struct header header;
    bool has_value = false;

    if (read_start(&header, kind, rest, &(struct labels){0}))
        return false;
    const char blank = ccsid_is_ebcdic(header.ccsid) ? '\x40' : ' ';

    for (size_t i = 0; i < field.len; i++)
        has_value |= field.ptr[i] != blank && field.ptr[i] != '\0';
    if (has_value)
        memset(bytes->ptr + start + at, blank, field.len);
    return has_value;
}

size_t blank_authenticators(struct buf *bytes)
{
    enum { CIH_AUTHENTICATOR_AT = 92, IIH_AUTHENTICATOR_AT = 56 };
    size_t last = NOT_FOUND;

    /* Both eye-catchers have "IH", in ASCII or EBCDIC, after their first letter. */
    for (size_t at = 0; at + 4 < bytes->len; at++)
        if ((memcmp(bytes->ptr + at + 1, "IH", 2) == 0 ||
             memcmp(bytes->ptr + at + 1, "\xC9\xC8", 2) == 0) &&
            (blank_field(bytes, at, HEADER_CIH, CIH_AUTHENTICATOR_AT) ||
             blank_field(bytes, at, HEADER_IIH, IIH_AUTHENTICATOR_AT)))
            last = at;
    return last;
}

void chain_walk(struct chain *chain, struct span body, struct labels labels)
{
    enum header_kind kind;

    chain->count = 0;
    chain->problem = NULL;
    while (kind_of_format(labels.format, &kind)) {
        struct header *header = &chain->headers[chain->count];

        chain->problem = chain->count == CHAIN_LIMIT ? "is past the limit of 32 chained headers"
                                                     : header_read(header, kind, body, &labels);
        if (chain->problem)
            break;
        chain->count++;
        body = span_from(body, header->bytes.len);
        labels = header->next;
    }
    chain->payload = body;
    chain->labels = labels;
}
