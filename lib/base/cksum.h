/* The checksum that cksum(1) prints, which is the only one that a POSIX script can check. */
#ifndef MQLOG_BASE_CKSUM_H
#define MQLOG_BASE_CKSUM_H

#include <stdint.h>

struct cksum {
    uint32_t crc;
    uint64_t size;
};

/* A file that cannot be read is a fault. */
struct cksum cksum_of_file(const char *path);

#endif
