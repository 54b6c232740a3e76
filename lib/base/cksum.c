#include "base/cksum.h"

#include "base/source.h"

/* tables[n][byte] is the remainder of that byte with n zero bytes after it. */
static uint32_t tables[8][256];

static uint32_t crc_of_byte(uint32_t crc, uint8_t byte)
{
    return crc << 8 ^ tables[0][crc >> 24 ^ byte];
}

static void fill_tables(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte << 24;

        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc >> 31 ? 0x04C11DB7U : 0);
        tables[0][byte] = crc;
    }
    for (size_t n = 1; n < COUNT_OF(tables); n++)
        for (size_t byte = 0; byte < 256; byte++)
            tables[n][byte] = crc_of_byte(tables[n - 1][byte], 0);
}

static uint32_t crc_of_bytes(uint32_t crc, struct span bytes)
{
    for (; bytes.len >= 8; bytes = span_from(bytes, 8)) {
        const uint32_t front = crc ^ read_u32(bytes, 0, ORDER_BIG);

        crc = tables[7][front >> 24] ^ tables[6][front >> 16 & 255] ^ tables[5][front >> 8 & 255] ^
              tables[4][front & 255] ^ tables[3][span_byte(bytes, 4)] ^
              tables[2][span_byte(bytes, 5)] ^ tables[1][span_byte(bytes, 6)] ^
              tables[0][span_byte(bytes, 7)];
    }
    for (size_t i = 0; i < bytes.len; i++)
        crc = crc_of_byte(crc, span_byte(bytes, i));
    return crc;
}

struct cksum cksum_of_file(const char *path)
{
    struct cksum sum = {0};
    struct source source;

    if (!tables[0][1])
        fill_tables();
    if (!source_open(&source, path))
        fault(NULL, "cannot take the checksum of %s", path);
    source.is_binary = true;
    for (struct span block; (block = source_peek(&source, 1)).len;) {
        sum.crc = crc_of_bytes(sum.crc, block);
        sum.size += block.len;
        source_skip(&source, block.len, 0);
    }
    source_close(&source);
    for (uint64_t size = sum.size; size; size >>= 8)
        sum.crc = crc_of_byte(sum.crc, (uint8_t)size);
    sum.crc = ~sum.crc;
    return sum;
}
