/* Fills the columns and `attrs` of one message's row from its bytes. */
#ifndef MQLOG_DECODE_MESSAGE_H
#define MQLOG_DECODE_MESSAGE_H

#include "mq/content.h"
#include "mq/stored.h"

/* What a decoded row keeps of a message's data. */
enum payload { PAYLOAD_TEXT_AND_BODY, PAYLOAD_BODY, PAYLOAD_DIGEST };

/* Set the first three members, and zero the rest. Rows point into it until the next call. */
struct message_decoder {
    const struct layout *layout;
    enum byte_order order; /* ORDER_UNKNOWN to find it */
    enum payload payload;

    /* Set where no message is to be replayed, so that a layout without Expiry will do. */
    bool excuses_expiry;

    int64_t length_record; /* messages with a body that added up, less those that did not */
    bool has_checked_layout;
    const char *absent_field;
    struct buf words, bytes, scratch;
    struct content content;
    struct descriptor_text descriptor_text;
    struct number_text length_text;
    struct moment_text time_text;
};

/*
 * The usual case, in which a sound row holds one whole stored message. Its body stays escaped
 * unless it has to be looked at. Otherwise returns false and leaves the row alone.
 */
bool message_decode_whole(struct message_decoder *decoder, struct row *row);

/* Any stored message, of which only the first `intact` bytes are beyond doubt. */
void message_decode_image(struct message_decoder *decoder, struct row *row, struct span image,
                          size_t intact);

/* A row whose descriptor is already filled in, and whose body is what MQGET would return. */
void message_decode_plain(struct message_decoder *decoder, struct row *row);

/* Gives the row's body as bytes. A malformed one gives the row an error. */
struct span message_unescape(struct message_decoder *decoder, struct row *row);

void message_decoder_free(struct message_decoder *decoder);

#endif
