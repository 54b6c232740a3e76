#include "mq/codepage.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>

#include "base/unicode.h"

/* What each byte of code page 37 is in Latin-1. */
static const uint8_t ebcdic_37[256] = {
    0x00, 0x01, 0x02, 0x03, 0x9C, 0x09, 0x86, 0x7F, 0x97, 0x8D, 0x8E, 0x0B, 0x0C, 0x0D, 0x0E, 0x0F,
    0x10, 0x11, 0x12, 0x13, 0x9D, 0x85, 0x08, 0x87, 0x18, 0x19, 0x92, 0x8F, 0x1C, 0x1D, 0x1E, 0x1F,
    0x80, 0x81, 0x82, 0x83, 0x84, 0x0A, 0x17, 0x1B, 0x88, 0x89, 0x8A, 0x8B, 0x8C, 0x05, 0x06, 0x07,
    0x90, 0x91, 0x16, 0x93, 0x94, 0x95, 0x96, 0x04, 0x98, 0x99, 0x9A, 0x9B, 0x14, 0x15, 0x9E, 0x1A,
    0x20, 0xA0, 0xE2, 0xE4, 0xE0, 0xE1, 0xE3, 0xE5, 0xE7, 0xF1, 0xA2, 0x2E, 0x3C, 0x28, 0x2B, 0x7C,
    0x26, 0xE9, 0xEA, 0xEB, 0xE8, 0xED, 0xEE, 0xEF, 0xEC, 0xDF, 0x21, 0x24, 0x2A, 0x29, 0x3B, 0xAC,
    0x2D, 0x2F, 0xC2, 0xC4, 0xC0, 0xC1, 0xC3, 0xC5, 0xC7, 0xD1, 0xA6, 0x2C, 0x25, 0x5F, 0x3E, 0x3F,
    0xF8, 0xC9, 0xCA, 0xCB, 0xC8, 0xCD, 0xCE, 0xCF, 0xCC, 0x60, 0x3A, 0x23, 0x40, 0x27, 0x3D, 0x22,
    0xD8, 0x61, 0x62, 0x63, 0x64, 0x65, 0x66, 0x67, 0x68, 0x69, 0xAB, 0xBB, 0xF0, 0xFD, 0xFE, 0xB1,
    0xB0, 0x6A, 0x6B, 0x6C, 0x6D, 0x6E, 0x6F, 0x70, 0x71, 0x72, 0xAA, 0xBA, 0xE6, 0xB8, 0xC6, 0xA4,
    0xB5, 0x7E, 0x73, 0x74, 0x75, 0x76, 0x77, 0x78, 0x79, 0x7A, 0xA1, 0xBF, 0xD0, 0xDD, 0xDE, 0xAE,
    0x5E, 0xA3, 0xA5, 0xB7, 0xA9, 0xA7, 0xB6, 0xBC, 0xBD, 0xBE, 0x5B, 0x5D, 0xAF, 0xA8, 0xB4, 0xD7,
    0x7B, 0x41, 0x42, 0x43, 0x44, 0x45, 0x46, 0x47, 0x48, 0x49, 0xAD, 0xF4, 0xF6, 0xF2, 0xF3, 0xF5,
    0x7D, 0x4A, 0x4B, 0x4C, 0x4D, 0x4E, 0x4F, 0x50, 0x51, 0x52, 0xB9, 0xFB, 0xFC, 0xF9, 0xFA, 0xFF,
    0x5C, 0xF7, 0x53, 0x54, 0x55, 0x56, 0x57, 0x58, 0x59, 0x5A, 0xB2, 0xD4, 0xD6, 0xD2, 0xD3, 0xD5,
    0x30, 0x31, 0x32, 0x33, 0x34, 0x35, 0x36, 0x37, 0x38, 0x39, 0xB3, 0xDB, 0xDC, 0xD9, 0xDA, 0x9F,
};

/* clang-format off */

/* What a byte is in IBM's table, where the table that its page is loaded from says otherwise. */
static const struct {
    int32_t ccsid;
    uint8_t byte;
    uint16_t code;
} corrections[] = {
    /* These two are loaded from code page 37. */
    {500, 0x4A, '['}, {500, 0x4F, '!'}, {500, 0x5A, ']'}, {500, 0x5F, '^'}, {500, 0xB0, 0xA2},
    {500, 0xBA, 0xAC}, {500, 0xBB, '|'},
    {1047, 0x5F, '^'}, {1047, 0xAD, '['}, {1047, 0xB0, 0xAC}, {1047, 0xBA, 0xDD},
    {1047, 0xBB, 0xA8}, {1047, 0xBD, ']'},
    /* In the others glibc's iconv differs. .ci/codepages finds such bytes. */
    {278, 0x71, '\\'}, {278, 0xE0, 0xC9},
    {285, 0xA1, 0xAF},
    {420, 0x45, 0x200B},
    {424, 0x78, 0x2017}, {424, 0x8F, 0xB1}, {424, 0xB3, 0x2022}, {424, 0xBC, 0x203E},
    {851, 0xB7, 0x39C}, {851, 0xB8, 0x39D}, {851, 0xF7, 0xB8},
    {864, 0x25, '%'}, {864, 0x9F, 0x200B}, {864, 0xF1, 0xFE7C},
    {870, 0xB0, 0x2D9},
    {871, 0x4A, 0xDE}, {871, 0xC0, 0xFE},
    {874, 0xA0, 0xE48}, {874, 0xDB, 0xE49}, {874, 0xDC, 0xE4A}, {874, 0xDD, 0xE4B},
    {874, 0xDE, 0xE4C}, {874, 0xFC, 0xA2}, {874, 0xFD, 0xAC}, {874, 0xFE, 0xA6}, {874, 0xFF, 0xA0},
    {875, 0x6A, '|'}, {875, 0x74, 0xA0},
    {916, 0xAF, 0x203E}, {916, 0xB7, 0x2022},
    {1026, 0x9A, 0x20BA}, {1026, 0x9D, 0xB8}, {1026, 0xBC, 0xAF},
    {1051, 0xA9, '`'}, {1051, 0xAF, 0xA3}, {1051, 0xB0, 0x203E}, {1051, 0xB3, 0x2DA},
    {1051, 0xF6, '-'},
    {1125, 0xFA, 0xF7}, {1125, 0xFB, 0xB1},
    {1132, 0x70, 0x20AD},
    {1155, 0x9A, 0x20BA},
    {1253, 0xAA, 0xAA}, {5349, 0xAA, 0xAA},
};

/* For code pages that iconv may not know by number: the usual name, then that on AIX. */
static const struct {
    int32_t ccsid;
    const char *names;
} iconv_names[] = {
    {813, "ISO-8859-7 ISO8859-7"}, {912, "ISO-8859-2 ISO8859-2"}, {913, "ISO-8859-3 ISO8859-3"},
    {914, "ISO-8859-4 ISO8859-4"}, {915, "ISO-8859-5 ISO8859-5"}, {916, "ISO-8859-8 ISO8859-8"},
    {920, "ISO-8859-9 ISO8859-9"}, {921, "ISO-8859-13 IBM-921"}, {923, "ISO-8859-15 ISO8859-15"},
    {1089, "ISO-8859-6 ISO8859-6"}, {5012, "ISO-8859-8 ISO8859-8"}, {9005, "ISO-8859-7 ISO8859-7"},
    {878, "KOI8-R"}, {1168, "KOI8-U"}, {1051, "HP-ROMAN8"}, {838, "IBM9030 IBM-838"},
    {954, "EUC-JP IBM-eucJP"}, {5050, "EUC-JP IBM-eucJP"}, {33722, "EUC-JP IBM-eucJP"},
    {964, "EUC-TW IBM-eucTW"}, {970, "EUC-KR IBM-eucKR"}, {1363, "CP949"},
    {1383, "GB2312 IBM-eucCN"}, {1386, "GBK"}, {1392, "GB18030"}, {5488, "GB18030"},
    {1232, "UTF-32BE"}, {1234, "UTF-32LE"},
    {942, "IBM932 IBM-932"}, {5026, "IBM930 IBM-930"}, {5035, "IBM939 IBM-939"},
    /* Each of these is the single-byte half of a mixed page. */
    {290, "IBM930 IBM-930"}, {1027, "IBM939 IBM-939"}, {5123, "IBM1399 IBM-1399"},
    {8482, "IBM1390 IBM-1390"},
    {5346, "CP1250 IBM-1250"}, {5347, "CP1251 IBM-1251"}, {5348, "CP1252 IBM-1252"},
    {5349, "CP1253 IBM-1253"}, {5350, "CP1254 IBM-1254"}, {5351, "CP1255 IBM-1255"},
    {5352, "CP1256 IBM-1256"}, {5353, "CP1257 IBM-1257"}, {5354, "CP1258 IBM-1258"},
};

/*
 * The nearest table, where only AIX may have IBM's own. CP949 and CP950 elsewhere are Microsoft's,
 * and CP949 would make other letters of IBM's additions, which EUC-KR refuses.
 */
static const struct {
    int32_t ccsid;
    const char *name;
} near_names[] = {
    {868, "IBM868"}, {918, "IBM918"}, {949, "EUC-KR"}, {950, "BIG5"}, {1381, "GB2312"},
};

/* clang-format on */

enum page_kind { PAGE_UNKNOWN, PAGE_SINGLE_BYTE, PAGE_MULTIBYTE };

struct character {
    char utf8[3];
    uint8_t len;
};

struct page {
    int32_t ccsid;
    enum page_kind kind;
    iconv_t converter;        /* for a multibyte page */
    struct character of[256]; /* for a single-byte page */
    uint8_t first_byte[256];  /* of each of those characters, which is all of an ASCII one */
    bool has_holes, is_approximate;
};

#define REPLACEMENT SPAN("\xEF\xBF\xBD")

bool ccsid_is_ebcdic(int32_t ccsid)
{
    static const int32_t ranges[][2] = {
        {37, 37},       {256, 297},   {420, 425},   {500, 500},   {803, 803},   {833, 838},
        {870, 871},     {875, 875},   {880, 880},   {905, 905},   {918, 918},   {924, 924},
        {930, 931},     {933, 933},   {935, 935},   {937, 937},   {939, 939},   {1025, 1027},
        {1047, 1047},   {1097, 1097}, {1112, 1112}, {1122, 1123}, {1130, 1130}, {1132, 1132},
        {1137, 1137},   {1140, 1149}, {1153, 1160}, {1164, 1166}, {1364, 1364}, {1371, 1371},
        {1388, 1388},   {1390, 1390}, {1399, 1399}, {4517, 4517}, {4899, 4899}, {4971, 4971},
        {5026, 5026},   {5035, 5035}, {5123, 5123}, {8482, 8482}, {9030, 9030}, {12712, 12712},
        {16804, 16804},
    };

    for (size_t i = 0; i < COUNT_OF(ranges) && ccsid >= ranges[i][0]; i++)
        if (ccsid <= ranges[i][1])
            return true;
    return false;
}

bool ccsid_is_utf16(int32_t ccsid)
{
    return (ccsid >= 1200 && ccsid <= 1205) || ccsid == 13488 || ccsid == 17584 || ccsid == 61952;
}

char ebcdic_to_latin1(char c)
{
    return (char)ebcdic_37[(uint8_t)c];
}

enum byte_order encoding_order(int32_t encoding)
{
    const uint32_t integers = (uint32_t)encoding & 15;

    return integers == 1 ? ORDER_BIG : integers == 2 ? ORDER_LITTLE : ORDER_UNKNOWN;
}

static void set_character(struct page *page, size_t byte, uint16_t code)
{
    struct buf utf8 = {0};

    utf8_add(&utf8, code);
    memcpy(page->of[byte].utf8, utf8.ptr, utf8.len);
    page->of[byte].len = (uint8_t)utf8.len;
    buf_free(&utf8);
}

static bool load_built_in(struct page *page)
{
    const int32_t ccsid = page->ccsid;

    if (ccsid != CCSID_LATIN1 && ccsid != CCSID_EBCDIC_US && ccsid != CCSID_EBCDIC && ccsid != 1047)
        return false;
    for (size_t byte = 0; byte < 256; byte++)
        set_character(page, byte, ccsid == CCSID_LATIN1 ? (uint16_t)byte : ebcdic_37[byte]);
    page->kind = PAGE_SINGLE_BYTE;
    return true;
}

/* `names` has blanks between them. */
static bool try_names(struct page *page, const char *names)
{
    char name[32];

    for (struct span rest = span_of(names); rest.len;) {
        span_store(name, sizeof name, span_take_word(&rest));
        page->converter = iconv_open("UTF-8", name);
        if ((intptr_t)page->converter != -1)
            return true;
    }
    return false;
}

static bool try_number(struct page *page, const char *prefix)
{
    char name[32];

    snprintf(name, sizeof name, "%s%03ld", prefix, (long)page->ccsid);
    return try_names(page, name);
}

static bool open_converter(struct page *page)
{
    for (size_t i = 0; i < COUNT_OF(iconv_names); i++)
        if (iconv_names[i].ccsid == page->ccsid && try_names(page, iconv_names[i].names))
            return true;
    if (try_number(page, "IBM-"))
        return true;
    for (size_t i = 0; i < COUNT_OF(near_names); i++) {
        if (near_names[i].ccsid == page->ccsid) {
            page->is_approximate = true;
            return try_names(page, near_names[i].name);
        }
    }
    return try_number(page, "IBM") || try_number(page, "CP");
}

/* A table is much faster than iconv. It fails at a byte that is no character by itself. */
static bool tabulate(struct page *page)
{
    for (size_t byte = 0; byte < 256; byte++) {
        char in = (char)byte, *from = &in, *to = page->of[byte].utf8;
        size_t left = 1, room = sizeof page->of[byte].utf8;

        if (iconv(page->converter, &from, &left, &to, &room) == (size_t)-1) {
            if (errno != EILSEQ)
                return false;
            memcpy(to, REPLACEMENT.ptr, room);
            room = 0;
            page->has_holes = true;
        } else {
            iconv(page->converter, NULL, NULL, &to, &room);
        }
        page->of[byte].len = (uint8_t)(sizeof page->of[byte].utf8 - room);
        if (page->of[byte].len == 0)
            return false;
    }
    return true;
}

static const struct page *page_of(int32_t ccsid)
{
    static struct page pages[32];
    static size_t loaded;

    for (size_t i = 0; i < smaller(loaded, COUNT_OF(pages)); i++)
        if (pages[i].ccsid == ccsid)
            return &pages[i];
    struct page *page = &pages[loaded++ % COUNT_OF(pages)];

    if (page->kind == PAGE_MULTIBYTE)
        iconv_close(page->converter);
    *page = (struct page){.ccsid = ccsid};
    if (!load_built_in(page) && ccsid > 0 && ccsid <= UINT16_MAX && open_converter(page)) {
        page->kind = tabulate(page) ? PAGE_SINGLE_BYTE : PAGE_MULTIBYTE;
        if (page->kind == PAGE_SINGLE_BYTE)
            iconv_close(page->converter);
    }
    for (size_t i = 0; page->kind == PAGE_SINGLE_BYTE && i < COUNT_OF(corrections); i++)
        if (corrections[i].ccsid == ccsid)
            set_character(page, corrections[i].byte, corrections[i].code);
    for (size_t byte = 0; byte < 256; byte++)
        page->first_byte[byte] = (uint8_t)page->of[byte].utf8[0];
    return page;
}

bool ccsid_is_approximate(int32_t ccsid)
{
    return page_of(ccsid)->is_approximate;
}

enum { RUN = 8 };

/* Converts RUN bytes, if all of them stand for ASCII characters. */
static inline bool put_ascii_run(char *to, const uint8_t *from, const uint8_t *table)
{
    const uint64_t word = (uint64_t)table[from[0]] | (uint64_t)table[from[1]] << 8 |
                          (uint64_t)table[from[2]] << 16 | (uint64_t)table[from[3]] << 24 |
                          (uint64_t)table[from[4]] << 32 | (uint64_t)table[from[5]] << 40 |
                          (uint64_t)table[from[6]] << 48 | (uint64_t)table[from[7]] << 56;

    to[0] = (char)(word & 0xFF);
    to[1] = (char)(word >> 8 & 0xFF);
    to[2] = (char)(word >> 16 & 0xFF);
    to[3] = (char)(word >> 24 & 0xFF);
    to[4] = (char)(word >> 32 & 0xFF);
    to[5] = (char)(word >> 40 & 0xFF);
    to[6] = (char)(word >> 48 & 0xFF);
    to[7] = (char)(word >> 56);
    return (word & 0x8080808080808080U) == 0;
}

static bool convert_by_table(struct buf *out, struct span bytes, const struct page *page)
{
    const size_t start = out->len;
    enum { BLOCK = 16 * 1024 };

    for (; bytes.len; bytes = span_from(bytes, BLOCK)) {
        const size_t len = smaller(bytes.len, BLOCK);
        const uint8_t *from = (const uint8_t *)bytes.ptr;
        char *to = buf_room(out, (len + 1) * sizeof page->of[0]);

        for (size_t at = 0; at < len; at += RUN) {
            if (len - at >= RUN && put_ascii_run(to, from + at, page->first_byte)) {
                to += RUN;
                continue;
            }
            for (size_t i = at; i < smaller(at + RUN, len); i++) {
                memcpy(to, &page->of[from[i]], sizeof page->of[0]);
                to += page->of[from[i]].len;
            }
        }
        out->len = (size_t)(to - out->ptr);
    }
    return !page->has_holes || span_find(span_from(buf_span(out), start), REPLACEMENT) == NOT_FOUND;
}

static bool convert_by_iconv(struct buf *out, struct span bytes, iconv_t converter)
{
    char chunk[4096]; /* a copy, because iconv's input is not const */
    bool sound = true;

    iconv(converter, NULL, NULL, NULL, NULL);
    while (bytes.len) {
        const size_t len = smaller(bytes.len, sizeof chunk);
        size_t left = len, room = 8 * len;
        char *from = memcpy(chunk, bytes.ptr, len), *to = buf_room(out, room);

        iconv(converter, &from, &left, &to, &room);
        out->len = (size_t)(to - out->ptr);
        if (left == len) {
            buf_add(out, REPLACEMENT);
            sound = false;
            left--;
        }
        bytes = span_from(bytes, len - left);
    }
    return sound;
}

static bool convert_utf16(struct buf *out, struct span bytes, int32_t ccsid, enum byte_order order)
{
    if (utf16_mark(bytes) != ORDER_UNKNOWN) {
        order = utf16_mark(bytes);
        bytes = span_from(bytes, 2);
    } else if (ccsid == 1202 || ccsid == 1203) {
        order = ORDER_LITTLE;
    } else if (ccsid == 1201 || order == ORDER_UNKNOWN) {
        order = ORDER_BIG;
    }
    const bool sound = utf16_take(&bytes, order, out);

    if (bytes.len)
        buf_add(out, REPLACEMENT);
    return sound && bytes.len == 0;
}

static bool is_ascii(struct span bytes)
{
    uint64_t seen = 0, word;
    size_t at = 0;

    for (; at + sizeof word <= bytes.len; at += sizeof word) {
        memcpy(&word, bytes.ptr + at, sizeof word);
        seen |= word;
    }
    for (; at < bytes.len; at++)
        seen |= span_byte(bytes, at);
    return (seen & 0x8080808080808080U) == 0;
}

enum conversion codepage_convert(struct buf *out, struct span bytes, int32_t ccsid,
                                 enum byte_order order)
{
    const bool wide = ccsid_is_utf16(ccsid) || ccsid == 1232 || ccsid == 1234;
    bool sound;

    if (bytes.len == 0 || ccsid == CCSID_UTF8 || ccsid <= 0 ||
        (!wide && !ccsid_is_ebcdic(ccsid) && is_ascii(bytes)))
        return CONVERSION_NEEDLESS;
    if (ccsid_is_utf16(ccsid)) {
        sound = convert_utf16(out, bytes, ccsid, order);
    } else {
        const struct page *page = page_of(ccsid);

        if (page->kind == PAGE_UNKNOWN)
            return CONVERSION_UNKNOWN;
        sound = page->kind == PAGE_SINGLE_BYTE ? convert_by_table(out, bytes, page)
                                               : convert_by_iconv(out, bytes, page->converter);
    }
    return sound ? CONVERSION_DONE : CONVERSION_FLAWED;
}

void codepage_add_field(struct buf *out, struct span field, int32_t ccsid)
{
    const size_t start = out->len;

    if (!ccsid_is_utf16(ccsid))
        field = span_first(field, span_index(field, '\0'));
    const enum conversion result = codepage_convert(out, field, ccsid, ORDER_UNKNOWN);

    if (result == CONVERSION_UNKNOWN && ccsid_is_ebcdic(ccsid))
        codepage_convert(out, field, CCSID_EBCDIC, ORDER_UNKNOWN);
    else if (result == CONVERSION_UNKNOWN || result == CONVERSION_NEEDLESS)
        buf_add(out, field);
    out->len = start + span_unpadded(span_from(buf_span(out), start)).len;
}

static bool encode_by_table(struct buf *out, struct span character, const struct page *page)
{
    for (size_t byte = 0; page->kind == PAGE_SINGLE_BYTE && byte < 256; byte++) {
        if (span_equal(character, span_at(page->of[byte].utf8, page->of[byte].len))) {
            buf_add_char(out, (char)byte);
            return true;
        }
    }
    return false;
}

bool codepage_encode(struct buf *out, struct span utf8, int32_t ccsid, enum byte_order order)
{
    uint32_t code;

    for (size_t len; (len = utf8_read(utf8, &code)) > 0; utf8 = span_from(utf8, len)) {
        if (ccsid_is_utf16(ccsid))
            utf16_add(out, code, order);
        else if (!encode_by_table(out, span_first(utf8, len), page_of(ccsid)))
            return false;
    }
    return utf8.len == 0;
}
