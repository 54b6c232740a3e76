/*
 * The search has three parts, each of which adds holds to the result. weigh_ids looks at the stays
 * that share the message's MsgId or CorrelId, weigh_keys at those that share a business key, and
 * weigh_unit at what else was put by the unit of work that got it. verdict/kin.h explains origins,
 * copies and twins. "The message" is always the one being judged.
 */
#include "verdict/aftermath.h"

#include "ledger/stay_table.h"
#include "mq/business_key.h"

/* One stay's search for its aftermath. */
struct aftermath_search {
    struct clues *clues;
    struct kin *kin;
    size_t index;
    const struct ledger_entry *stay;
    const struct stay_clues *own;

    struct bearers namesakes; /* they have its MsgId */
    struct bearers replies;   /* their CorrelId is its MsgId */
    struct bearers echoes;    /* they have its CorrelId; none if another request has that too */
    bool shares_msgid;        /* with another payload on its queue, so its MsgId proves nothing */
    size_t replies_in_unit;   /* how many answers were put by the unit of work that got it */
    struct aftermath found;
};

static void hold(struct aftermath_search *search, enum hold reason)
{
    search->found.holds |= HOLD_BIT(reason);
}

static struct bearers bearers_of(const struct aftermath_search *search, uint64_t hash)
{
    return stay_index_find(&search->clues->index, hash);
}

/* False, with a hold added, if the put may not have committed or may be a compaction copy. */
static bool is_new_put(struct aftermath_search *search, const struct ledger_entry *other)
{
    if (!entry_put_committed(other))
        hold(search, HOLD_PENDING);
    else if (other->put.assumed & ASSUMED_COMPACTION)
        hold(search, HOLD_NAMESAKE);
    else
        return true;
    return false;
}

static void note_moved_on(struct aftermath_search *search, enum onward onward, size_t index)
{
    hold(search, onward == ONWARD_REPLY ? HOLD_ANSWERED : HOLD_FORWARDED);
    if (search->found.onward == ONWARD_NONE || onward < search->found.onward) {
        search->found.onward = onward;
        search->found.onward_index = index;
    }
}

/*
 * Whether a different message on the same queue is among the bearers, so that the id is not unique.
 */
static bool is_shared_on_its_queue(const struct aftermath_search *search, struct bearers bearers)
{
    const struct bearers near = bearers_near(bearers, search->index);
    const struct stay_clues *own = search->own;

    for (size_t i = 0; i < near.count; i++) {
        const struct stay_clues *other = &search->clues->stays[near.items[i].index];

        if ((other->queue == own->queue ||
             (own->is_dead_letter && other->queue == own->destination)) &&
            own->payload && other->payload && other->payload != own->payload &&
            !are_of_one_group(own, other))
            return true;
    }
    return false;
}

/*
 * Whether the stay looks like an answer: its CorrelId is the message's MsgId or, on another queue
 * and with another payload, the message's own CorrelId.
 */
static bool is_answer(const struct aftermath_search *search, size_t index)
{
    const struct stay_clues *other = &search->clues->stays[index];

    if (other->queue == search->own->queue)
        return bearers_have(search->replies, index) && !bearers_have(search->namesakes, index);
    return bearers_have(search->replies, index) ||
           (other->payload != search->own->payload && bearers_have(search->echoes, index));
}

/*
 * Whether a later put may have come of a relative, and not of the message. Unless the message's own
 * unit of work made the put, it may if that of a relative did, or if a copy had been got before it.
 */
static bool may_have_another_source(const struct kin *kin, const struct relative *later)
{
    const struct relative *all = kin->all.items;
    bool is_suspect = false;

    if (unit_led_to(&all[0].stay, &later->stay))
        return false;
    for (size_t i = 1; i < kin->all.count; i++) {
        const struct ledger_entry *other = &all[i].stay;

        if (unit_led_to(other, &later->stay))
            return true;
        is_suspect |= all[i].kinship == KIN_COPY && entry_has_get(other) &&
                      (other->log != later->stay.log || left_before(other, &later->stay));
    }
    return is_suspect;
}

/* Takes a put that came after the message as its next step, if nothing else can explain it. */
static bool follow(struct aftermath_search *search, const struct relative *later,
                   enum onward onward)
{
    if (!is_new_put(search, &later->stay))
        return false;
    if (later->kinship == KIN_UNSURE || may_have_another_source(search->kin, later)) {
        if (search->found.onward == ONWARD_NONE)
            hold(search, HOLD_NAMESAKE);
        return false;
    }
    if (onward == ONWARD_REPLY && !(search->found.holds & HOLD_BIT(HOLD_ANSWERED)))
        search->found.reply = later->stay.put.time;
    if (onward != ONWARD_KEY)
        note_moved_on(search, onward, later->index);
    return true;
}

/* Whether the unit of work that got an earlier stay put something, but not the message again. */
static bool was_worked_on(const struct kin *kin, const struct relative *earlier)
{
    for (size_t i = 0; i < kin->all.count; i++)
        if (kin->all.items[i].kinship == KIN_ORIGIN &&
            unit_led_to(&earlier->stay, &kin->all.items[i].stay))
            return false;
    return earlier->stay.get.txn_gets_and_puts && !earlier->stay.has_xqh;
}

/*
 * For a stay with the message's key, or its MsgId and payload, on the message's own queue. Such a
 * stay is a duplicate unless it led to the message, or carries the message on. True in the last
 * case.
 */
static bool weigh_on_its_queue(struct aftermath_search *search, const struct relative *other)
{
    const struct relative *message = search->kin->all.items;
    const bool is_twin = are_twins(message, other), is_waiting = !search->stay->get.pos;

    if (other->kinship == KIN_ORIGIN) {
        if (was_worked_on(search->kin, other))
            hold(search, HOLD_DUPLICATE);
        /* Only a stay that was saved to a file can be an origin without having left. */
        if (other->stay.fate == FATE_GET_PENDING && other->clues->is_dead_letter)
            hold(search, HOLD_LOCKED);
        return false;
    }
    /* Of twins that are both still there, mqlog-extract writes only the first. */
    if (is_twin && is_waiting && other->clues->queue == search->own->queue &&
        (other->stay.fate == FATE_ON_QUEUE || search->stay->is_from_file) &&
        (other->stay.log == search->stay->log || other->stay.is_from_file ||
         search->stay->is_from_file))
        return false;
    /* A file cannot show which of the stays in a log led to its dead letter. */
    if (is_twin && search->stay->is_from_file && other->kinship == KIN_BEFORE)
        return false;
    if (other->kinship == KIN_AFTER && (is_twin || unit_led_to(search->stay, &other->stay)) &&
        (!is_waiting || other->clues->queue != search->own->queue)) {
        if (!is_new_put(search, &other->stay))
            return false;
        note_moved_on(search, is_twin ? ONWARD_MSGID : ONWARD_TXN, other->index);
        return true;
    }
    hold(search, entry_put_committed(&other->stay) ? HOLD_DUPLICATE : HOLD_PENDING);
    return false;
}

/* Whether `other` was put after a rolled-back get of the message, or of an earlier stay of it. */
static bool follows_failed_try(const struct kin *kin, const struct relative *other)
{
    const struct relative *all = kin->all.items;

    for (size_t i = 0; i < kin->all.count; i++)
        if (all[i].kinship == KIN_ORIGIN && is_on_its_queue(all, &all[i]) &&
            was_tried_before(&all[i], other))
            return true;
    return false;
}

/*
 * Whether the stay is a second sending that could still reach the message's queue: it is addressed
 * there in a transmission header, or waits as a dead letter or on a queue that the message came by.
 */
static bool is_on_the_way(const struct aftermath_search *search, const struct relative *other)
{
    if (search->stay->is_from_file)
        return false;
    /* With the message's MsgId, it is the message itself as the sender's log has it. */
    if (other->stay.has_xqh && !search->stay->has_xqh &&
        other->clues->destination == search->own->destination &&
        !bearers_have(search->namesakes, other->index))
        return true;
    return !other->stay.is_gone && other->stay.fate != FATE_CONSUMED &&
           other->stay.fate != FATE_EXPIRED &&
           (other->clues->is_dead_letter || is_on_its_route(search->kin, other));
}

/*
 * Weighs a stay that has the message's key, is the message again, or answers it; `onward` says
 * which. True if that stay is the message's next step.
 */
static bool weigh_relative(struct aftermath_search *search, const struct relative *other,
                           enum onward onward)
{
    if (onward != ONWARD_REPLY && is_on_its_queue(search->kin->all.items, other))
        return weigh_on_its_queue(search, other);
    if (other->kinship == KIN_AFTER || other->kinship == KIN_UNSURE)
        return follow(search, other, onward);
    if (other->kinship != KIN_BEFORE)
        return false;
    if (follows_earlier_stay(search->kin, other) ||
        (onward != ONWARD_REPLY && is_on_the_way(search, other)))
        hold(search, HOLD_DUPLICATE);
    else if (follows_failed_try(search->kin, other))
        hold(search, HOLD_RETRIED);
    return false;
}

/*
 * Whether a put from before the message's get names its MsgId, though no other stay with that MsgId
 * had been got. An application that browses answers first, and removes the message afterwards.
 */
static bool is_early_reply(const struct aftermath_search *search, const struct relative *other)
{
    const struct kin *kin = search->kin;

    if (other->kinship != KIN_BEFORE || search->shares_msgid || other->stay.is_from_file ||
        !bearers_have(search->replies, other->index))
        return false;
    for (size_t i = 1; i < kin->all.count; i++) {
        const struct ledger_entry *stay = &kin->all.items[i].stay;

        if (bearers_have(search->namesakes, kin->all.items[i].index) && entry_has_get(stay) &&
            !stay->has_xqh && (stay->log != other->stay.log || left_before(stay, &other->stay)))
            return false;
    }
    return true;
}

static void weigh_answer(struct aftermath_search *search, const struct relative *other)
{
    const bool is_in_unit = unit_led_to(search->stay, &other->stay);
    const bool may_answer_another = search->shares_msgid && other->kinship == KIN_AFTER &&
                                    !bearers_have(search->echoes, other->index) &&
                                    !(is_in_unit && search->stay->get.txn_got_one);
    const bool is_early = is_early_reply(search, other);

    search->replies_in_unit += is_in_unit;
    if (is_early && other->stay.log == search->stay->log && other->index > search->index)
        follow(search, other, ONWARD_REPLY);
    else if (is_early || may_answer_another)
        hold(search, HOLD_NAMESAKE);
    else
        weigh_relative(search, other, ONWARD_REPLY);
}

/* For a stay that has the message's MsgId, and is no answer to it. */
static void weigh_namesake(struct aftermath_search *search, const struct relative *other)
{
    const struct relative *message = search->kin->all.items;
    const bool has_arrived =
        search->stay->has_xqh && other->stay.log != search->stay->log && !other->stay.is_from_file;
    const bool is_unread = !search->own->payload || !other->clues->payload;
    const bool is_later = other->kinship == KIN_AFTER || other->kinship == KIN_UNSURE;

    if (are_twins(message, other) || has_arrived || (is_unread && !is_on_its_queue(message, other)))
        weigh_relative(search, other, has_arrived ? ONWARD_XQH : ONWARD_MSGID);
    else if (is_on_its_queue(message, other) ? is_unread && other->kinship != KIN_ORIGIN
                                             : is_later && !unit_led_to(search->stay, &other->stay))
        hold(search, HOLD_NAMESAKE);
}

/*
 * Whether one of the stays with a shared MsgId has a payload that was never on the message's queue.
 * A channel can convert a payload, so that stay may be any of the messages that were sent.
 */
static bool has_converted_namesake(const struct aftermath_search *search, uint64_t msgid)
{
    const struct bearers near = bearers_near(search->namesakes, search->index);
    const struct stay_clues *stays = search->clues->stays;

    for (size_t i = 0; i < near.count; i++) {
        const size_t index = near.items[i].index;
        const struct bearers twins = bearers_near(
            bearers_of(search, hash_with_payload(msgid, &stays[index])), search->index);
        bool was_sent = stays[index].queue == search->own->queue;

        for (size_t j = 0; j < twins.count && !was_sent; j++)
            was_sent = stays[twins.items[j].index].queue == search->own->queue;
        if (!was_sent)
            return true;
    }
    return false;
}

static void weigh_ids(struct aftermath_search *search)
{
    const uint64_t msgid = hash_of_id(own_msgid(search->stay), AS_MSGID);
    struct bearers namesakes = search->namesakes = bearers_of(search, msgid);
    struct kin *kin = search->kin;
    char correlid[ID_SIZE];

    search->shares_msgid = is_shared_on_its_queue(search, namesakes);
    if (search->shares_msgid)
        namesakes = bearers_of(search, hash_with_payload(msgid, search->own));
    if (search->shares_msgid && search->stay->has_xqh && has_converted_namesake(search, msgid))
        hold(search, HOLD_NAMESAKE);
    search->replies = bearers_of(search, hash_of_id(own_msgid(search->stay), AS_CORRELID));
    own_correlid(search->stay, correlid);
    search->echoes = bearers_of(search, hash_of_id(correlid, AS_CORRELID));
    if (is_shared_on_its_queue(search, search->echoes))
        search->echoes.count = 0;

    const struct bearers sets[] = {namesakes, search->replies, search->echoes};

    kin_start(kin, search->clues, search->index, search->stay);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (!kin_add(kin, sets[i]))
            hold(search, HOLD_NAMESAKE);
    kin_sort(kin);
    for (size_t i = 1; i < kin->all.count; i++) {
        const struct relative *other = &kin->all.items[i];

        if (is_answer(search, other->index) && !are_twins(kin->all.items, other))
            weigh_answer(search, other);
        else if (bearers_have(namesakes, other->index))
            weigh_namesake(search, other);
        else if (other->clues->payload == search->own->payload &&
                 bearers_have(search->echoes, other->index))
            weigh_relative(search, other,
                           is_on_its_queue(kin->all.items, other) ? ONWARD_MSGID : ONWARD_REPLY);
    }
}

/*
 * Weighs the stays that have one of the message's keys. Returns the first that carried the key on,
 * or NOT_FOUND.
 */
static size_t weigh_key(struct aftermath_search *search, struct span key)
{
    struct kin *kin = search->kin;
    size_t carrier = NOT_FOUND;

    kin_start(kin, search->clues, search->index, search->stay);
    if (!kin_add(kin, bearers_of(search, hash_of_key(key))))
        hold(search, HOLD_NAMESAKE);
    kin_sort(kin);
    for (size_t i = 1; i < kin->all.count; i++) {
        const struct relative *other = &kin->all.items[i];
        const bool is_reply =
            is_answer(search, other->index) &&
            (other->kinship == KIN_AFTER || !is_on_its_queue(kin->all.items, other));

        /* weigh_ids has dealt with answers, unless only the key tells whose they are. */
        if ((!is_reply || search->shares_msgid) &&
            weigh_relative(search, other, is_reply ? ONWARD_REPLY : ONWARD_KEY) && !is_reply &&
            carrier == NOT_FOUND)
            carrier = other->index;
    }
    return carrier;
}

/* A message with several keys is a batch, and has moved on only if every one of its keys has. */
static void weigh_keys(struct aftermath_search *search)
{
    size_t carrier = NOT_FOUND;
    bool is_any_left = false;
    struct ledger_entry other;

    for (struct span keys = stay_noted(search->stay, ATTR_KEY), key; key_set_next(&keys, &key);) {
        const size_t found = weigh_key(search, key);

        is_any_left |= found == NOT_FOUND;
        carrier = smaller(carrier, found);
    }
    if (carrier == NOT_FOUND || (search->found.holds & HOLD_BIT(HOLD_FORWARDED)))
        return;
    ledger_peek(search->clues->ledger, carrier, &other);
    if (is_any_left)
        hold(search, HOLD_SPLIT);
    else
        note_moved_on(search, unit_led_to(search->stay, &other) ? ONWARD_TXN : ONWARD_KEY, carrier);
}

/* The puts of a transaction, less the message's own: a transaction can get what it put itself. */
static struct bearers puts_but_own(const struct aftermath_search *search, uint64_t hash)
{
    const struct bearers puts = bearers_of(search, hash);

    return puts.count && puts.items[0].index == search->index
               ? (struct bearers){puts.items + 1, puts.count - 1}
               : puts;
}

/*
 * Weighs the puts of the unit of work that got the message, where no id or key has tied them to it.
 * They carry the message on if they include its payload, or if the unit got nothing else and the
 * user has given no keys to check by.
 */
static void weigh_unit(struct aftermath_search *search, bool has_keys)
{
    const struct ledger_entry *stay = search->stay;
    const uint64_t putter = hash_of_txn(stay, &stay->get, AS_PUT_TXN),
                   getter = hash_of_txn(stay, &stay->get, AS_GET_TXN);
    const struct bearers puts = puts_but_own(search, putter),
                         same = puts_but_own(search, hash_with_payload(putter, search->own));
    struct ledger_entry other;

    if (puts.count == 0 || (search->found.holds & HOLD_BIT(HOLD_FORWARDED)))
        return;
    if (search->replies_in_unit &&
        (puts.count <= search->replies_in_unit || puts.count <= bearers_of(search, getter).count))
        return;
    const bool put_its_payload =
        same.count &&
        same.count >= bearers_of(search, hash_with_payload(getter, search->own)).count;
    const size_t index = (put_its_payload ? same : puts).items[0].index;

    ledger_peek(search->clues->ledger, index, &other);
    if (!is_new_put(search, &other))
        return;
    if (put_its_payload || (stay->get.txn_got_one && !has_keys))
        note_moved_on(search, ONWARD_TXN, index);
    else
        hold(search, HOLD_UNIT);
}

/*
 * For a message of which nothing seems to have come: the hold, if the input could hide such a put.
 */
static hold_set doubt_of_end(const struct clues *clues, const struct ledger_entry *stay)
{
    const struct blind_places *blind = &clues->blind[stay->log->number];
    const uint64_t since = entry_has_get(stay) ? stay->get.txn : stay->put.pos + 1;

    /* A file can show that a message has left, but not where to. */
    if (stay->is_from_file)
        return hold_if(stay->fate == FATE_CONSUMED, HOLD_UNSEEN);
    if ((entry_has_get(stay) && id_is_zero(own_msgid(stay))) || blind->missing >= since ||
        (blind->unreadable >= since && stay_noted(stay, ATTR_KEY).len))
        return HOLD_BIT(HOLD_UNSEEN);
    const struct log *next_log;
    const enum hold doubt =
        stay->fate == FATE_SENT ? doubt_of_loss(clues, stay, &next_log) : HOLD_NONE;

    return hold_if(doubt != HOLD_NONE, doubt);
}

struct aftermath aftermath_find(struct clues *clues, struct kin *kin, bool has_keys, size_t index,
                                const struct ledger_entry *stay)
{
    struct aftermath_search search = {.clues = clues,
                                      .kin = kin,
                                      .index = index,
                                      .stay = stay,
                                      .own = &clues->stays[index],
                                      .found.reply = NO_WINDOW};

    weigh_ids(&search);
    weigh_keys(&search);
    /* What a channel puts in its batch, such as its own status, says nothing of an arrival. */
    if (entry_has_get(stay) && !stay->has_xqh)
        weigh_unit(&search, has_keys);
    if (search.found.holds & HOLD_BIT(HOLD_FORWARDED))
        search.found.holds &= ~HOLDS_OF_AFTERMATH;
    else
        search.found.holds |= doubt_of_end(clues, stay);
    return search.found;
}

/* An earlier verdict can say that a message moved on, where these rows no longer show how. */
enum hold aftermath_doubt(const struct aftermath *aftermath)
{
    if (aftermath->onward != ONWARD_NONE)
        return HOLD_NONE;
    return holds_first((aftermath->holds & (HOLDS_OF_AFTERMATH | HOLD_BIT(HOLD_NEXT_LOG))) |
                       hold_if(aftermath->holds & HOLDS_MOVED_ON, HOLD_UNSEEN));
}

/* The fate SENT says already that an arrival is not known. */
struct span aftermath_word(const struct aftermath *aftermath)
{
    static const char *const words[ONWARD_COUNT] = {"", "msgid", "xqh", "reply", "txn", "key"};
    const enum hold doubt = aftermath_doubt(aftermath);

    return span_of(doubt && doubt != HOLD_NEXT_LOG ? "unknown" : words[aftermath->onward]);
}

struct sent_arrival aftermath_arrival(const struct clues *clues, const struct ledger_entry *stay,
                                      const struct aftermath *aftermath)
{
    struct sent_arrival arrival = {.index = aftermath->onward_index, .channel = stay_channel(stay)};
    const enum hold doubt = doubt_of_loss(clues, stay, &arrival.next_log);
    const hold_set others = aftermath->holds & (HOLD_BIT(HOLD_DUPLICATE) | HOLD_BIT(HOLD_FATE));

    if (aftermath->onward != ONWARD_NONE) {
        arrival.state = aftermath->onward == ONWARD_XQH || aftermath->onward == ONWARD_REPLY
                            ? ARRIVAL_SHOWN
                            : ARRIVAL_DIVERTED;
        return arrival;
    }
    arrival.doubt = aftermath_doubt(aftermath) ? aftermath_doubt(aftermath)
                    : doubt                    ? doubt
                                               : holds_first(others);
    arrival.state = arrival.doubt ? ARRIVAL_IN_DOUBT : ARRIVAL_DISPROVED;
    return arrival;
}
