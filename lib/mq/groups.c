#include "mq/groups.h"

#include <inttypes.h>

#include "base/hex.h"
#include "base/memory.h"

enum { SEGMENT = 0x2, LAST_SEGMENT = 0x4, IN_GROUP = 0x8, LAST_IN_GROUP = 0x10 };
enum { ANY_SEGMENT = SEGMENT | LAST_SEGMENT, ANY_IN_GROUP = IN_GROUP | LAST_IN_GROUP };

enum {
    MDE_GROUPID_AT = 32,
    MDE_SEQ_NUMBER_AT = 56,
    MDE_OFFSET_AT = 60,
    MDE_FLAGS_AT = 64,
    MDE_ORIGINAL_LENGTH_AT = 68
};

struct message_group {
    ARRAY(struct group_position) members;
    struct buf flaw; /* empty if it is whole */
};

struct group_position group_position_of(const struct unpacked_row *message)
{
    const struct descriptor *md = &message->md;
    const struct chain *chain = &message->chain;
    struct group_position position = {.seq_number = md->seq_number,
                                      .offset = md->offset,
                                      .flags = (uint32_t)md->flags,
                                      .length = md->original_length};
    size_t data = message->body.len;

    memcpy(position.groupid, md->groupid, ID_SIZE);
    for (size_t i = 0; i < chain->count; i++) {
        const struct header *header = &chain->headers[i];

        if (header->kind != HEADER_DLH && header->kind != HEADER_XQH && header->kind != HEADER_MDE)
            break;
        data -= header->bytes.len;
        if (header->kind == HEADER_MDE && !(position.flags & (ANY_SEGMENT | ANY_IN_GROUP))) {
            memcpy(position.groupid, header->bytes.ptr + MDE_GROUPID_AT, ID_SIZE);
            position.seq_number = read_i32(header->bytes, MDE_SEQ_NUMBER_AT, header->order);
            position.offset = read_i32(header->bytes, MDE_OFFSET_AT, header->order);
            position.flags = read_u32(header->bytes, MDE_FLAGS_AT, header->order);
            position.length = read_i32(header->bytes, MDE_ORIGINAL_LENGTH_AT, header->order);
        }
    }
    if (position.length < 0)
        position.length = (int64_t)data;
    position.is_member = (position.flags & (ANY_SEGMENT | ANY_IN_GROUP)) != 0;
    return position;
}

static struct span group_key(struct message_groups *groups, struct span queue,
                             const struct group_position *position)
{
    buf_set(&groups->key, KEY_OF(position->groupid));
    buf_add(&groups->key, queue);
    return buf_span(&groups->key);
}

void groups_add(struct message_groups *groups, struct span queue,
                const struct group_position *position)
{
    if (!position->is_member)
        return;
    struct message_group *group =
        map_obtain(&groups->by_id, group_key(groups, queue, position), sizeof *group);

    *ARRAY_PUSH(group->members) = *position;
}

static int compare_positions(const void *first, const void *second)
{
    const struct group_position *a = first, *b = second;

    if (a->seq_number != b->seq_number)
        return a->seq_number < b->seq_number ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Says where the sorted members first fail to follow on. Says nothing if they are whole. */
static void describe_flaw(struct message_group *group, bool allows_repeats)
{
    struct buf *flaw = &group->flaw;
    int64_t seq_number = 1, offset = 0;
    bool has_ended = false;

    for (size_t i = 0; i < group->members.count; i++) {
        const struct group_position *member = &group->members.items[i];

        if (allows_repeats && i > 0 && compare_positions(member - 1, member) == 0)
            continue;
        if (has_ended || member->seq_number < seq_number ||
            (member->seq_number == seq_number && member->offset < offset)) {
            buf_printf(flaw, "MsgSeqNumber %" PRId32 ", Offset %" PRId32 " is one too many",
                       member->seq_number, member->offset);
            return;
        }
        if (member->seq_number != seq_number || member->offset != offset)
            break;
        if ((member->flags & ANY_SEGMENT) == SEGMENT) {
            offset += member->length;
        } else {
            has_ended = (member->flags & ANY_IN_GROUP) != IN_GROUP;
            seq_number++;
            offset = 0;
        }
    }
    if (!has_ended)
        buf_printf(flaw, "MsgSeqNumber %" PRId64 ", Offset %" PRId64 " is missing", seq_number,
                   offset);
}

void groups_settle(struct message_groups *groups, bool allows_repeats)
{
    MAP_EACH (group, &groups->by_id, struct message_group) {
        ARRAY_SORT(group->members, compare_positions);
        describe_flaw(group, allows_repeats);
    }
}

bool groups_have_whole(struct message_groups *groups, struct span queue,
                       const struct group_position *position)
{
    if (!position->is_member)
        return true;
    const struct message_group *group =
        map_find(&groups->by_id, group_key(groups, queue, position));

    return group && group->flaw.len == 0;
}

void groups_warn(struct message_groups *groups)
{
    MAP_EACH (group, &groups->by_id, struct message_group) {
        const struct span queue = span_from(map_key(group), ID_SIZE);

        hex_add(buf_clear(&groups->key), span_first(map_key(group), ID_SIZE), HEX_LOWER);
        if (group->flaw.len)
            warning(NULL, "the %s with GroupId %s%s%.*s is not whole as written: %s",
                    group->members.items[0].flags & ANY_IN_GROUP ? "group" : "logical message",
                    buf_string(&groups->key), queue.len ? " for " : "", SPAN_ARG(queue),
                    buf_string(&group->flaw));
    }
}

void groups_free(struct message_groups *groups)
{
    MAP_EACH (group, &groups->by_id, struct message_group) {
        free(group->members.items);
        buf_free(&group->flaw);
    }
    buf_free(&groups->key);
    map_free(&groups->by_id);
}
