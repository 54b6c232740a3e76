/*
 * The decode stage: raw rows in, decoded rows out, in the same order. A message in pieces becomes
 * one row in the place of its last piece, so the rows after a piece wait until that is known.
 */
#ifndef MQLOG_DECODE_DECODER_H
#define MQLOG_DECODE_DECODER_H

#include "decode/message.h"
#include "decode/passed_over.h"
#include "decode/pieces.h"
#include "stream/backlog.h"

struct decoder {
    struct row_consumer out;
    struct message_decoder message;
    struct pieces pieces;
    struct backlog waiting;
    struct row row;
    struct passed_over passed;
    uint64_t last_pos; /* of the last log record */
    struct buf qmgr;   /* the last one named by a log record, escaped */
    bool told_of_no_data;
};

/* `order` may be unknown. */
void decoder_open(struct decoder *decoder, struct row_consumer out, const struct layout *layout,
                  enum byte_order order, enum payload payload);
void decoder_add(struct decoder *decoder, struct row *row);

/* Sends what is left, and frees the decoder. */
void decoder_finish(struct decoder *decoder);

#endif
