#include "recovery/group.h"

struct group_builder {
    struct sharing_group *group;
    const struct history *history;
    struct map names;    /* those that displays and listings use */
    struct map prefixes; /* to a struct member pointer */
    struct map claimed;  /* the names that prefixes stand for */
    bool several_groups;
};

static struct span without_symbols(struct span prefix)
{
    struct span name = prefix;

    while (name.len && !is_alnum(name.ptr[0]))
        name = span_from(name, 1);
    return name.len ? name : prefix;
}

static void collect_names(struct group_builder *builder, const struct log_maps *maps)
{
    const struct history *history = builder->history;
    const struct member_names *first = map_first(&history->identities);

    for (size_t i = 0; i < history->events.count; i++) {
        map_intern(&builder->names, history->events.items[i].qmgr);
        map_intern(&builder->claimed, without_symbols(history->events.items[i].prefix));
    }
    for (size_t i = 0; i < maps->all.count; i++)
        map_intern(&builder->names, maps->all.items[i].owner);
    MAP_EACH (name, &maps->names, const void)
        for (struct span rest = map_key(name); rest.len;)
            map_intern(&builder->names, span_take_until(&rest, '.'));
    MAP_EACH (identity, &history->identities, const struct member_names)
        if (!span_equal(identity->group, first->group))
            builder->several_groups = true;
}

static struct member *member_named(struct sharing_group *group, struct span name)
{
    struct member *member = map_find(&group->members, name);

    if (!member && map_count(&group->members) < MEMBER_LIMIT) {
        member = map_add(&group->members, name, sizeof *member);
        member->name = map_key(member);
    }
    return member;
}

/* The layout of a connection name is recalled, so it counts only where something else agrees. */
static struct span name_for_prefix(const struct group_builder *builder, struct span prefix,
                                   const struct member_names *identity)
{
    const struct span name = without_symbols(prefix);

    if (identity && !map_find(&builder->names, name) && map_find(&builder->names, identity->qmgr) &&
        !map_find(&builder->claimed, identity->qmgr))
        return identity->qmgr;
    MAP_EACH (other, &builder->prefixes, struct member *const)
        if (span_equal(without_symbols(map_key(other)), name) && map_key(other).len > name.len &&
            prefix.len > name.len)
            return prefix; /* +MQ and -MQ are two members */
    return name;
}

static struct member *member_with_prefix(struct group_builder *builder, struct span prefix)
{
    struct member **known = map_find(&builder->prefixes, prefix);

    if (known || map_count(&builder->prefixes) == MEMBER_LIMIT)
        return known ? *known : NULL;
    const struct member_names *identity = map_find(&builder->history->identities, prefix);
    struct member *member =
        member_named(builder->group, name_for_prefix(builder, prefix, identity));

    if (member && identity)
        member->group = identity->group;
    *(struct member **)map_add(&builder->prefixes, prefix, sizeof(struct member *)) = member;
    return member;
}

/* Two groups can write to one SYSLOG, and each have a structure of the same name. */
static struct structure *structure_of(struct group_builder *builder, const struct cf_event *event)
{
    struct map *structures = &builder->group->structures;
    const struct span group = builder->several_groups ? event->member->group : NO_SPAN;
    struct buf key = {0};

    buf_printf(&key, "%.*s %.*s", SPAN_ARG(group), SPAN_ARG(event->structure));
    struct structure *structure = map_find(structures, buf_span(&key));

    if (!structure && map_count(structures) < STRUCTURE_LIMIT) {
        structure = map_add(structures, buf_span(&key), sizeof *structure);
        structure->name = event->structure;
        structure->group = group;
    }
    buf_free(&key);
    return structure;
}

static void add_user(struct structure *structure, struct member *member)
{
    for (size_t i = 0; i < structure->users.count; i++)
        if (structure->users.items[i] == member)
            return;
    *ARRAY_PUSH(structure->users) = member;
}

static void raise_latest(struct member *member, uint64_t rba)
{
    if (rba != NO_ADDRESS && rba > member->latest_rba)
        member->latest_rba = rba;
}

static void file_event(struct sharing_group *group, struct structure *structure,
                       const struct cf_event *event)
{
    const uint32_t backups = KIND(BACKUP_STARTED) | KIND(BACKUP_COMPLETED) | KIND(BACKUP_DISPLAYED);

    *ARRAY_PUSH(event->member->events) = event;
    if (event_is(event, backups | KIND(LOG_AT) | KIND(LOG_PASSED))) {
        raise_latest(event->member, event->first);
        raise_latest(event->member, event->last);
    }
    if (structure) {
        *ARRAY_PUSH(structure->events) = event;
        if (event_is(event, KIND(USED) | backups))
            add_user(structure, event->member);
    } else if (event->kind == EVENT_DAMAGED && !event->structure.len) {
        *ARRAY_PUSH(group->nameless_damage) = event;
    }
}

/* The administration structure is rebuilt and never backed up, so it has no row. */
static bool is_of_application_structure(const struct cf_event *event)
{
    return event->structure.len && !span_is_nocase(event->structure, "CSQ_ADMIN");
}

static bool sort_event(struct group_builder *builder, struct cf_event *event, moment until)
{
    struct structure *structure = NULL;

    event->member = event->prefix.len ? member_with_prefix(builder, event->prefix)
                                      : member_named(builder->group, event->qmgr);
    if (!event->member)
        return false;
    if (is_of_application_structure(event)) {
        structure = structure_of(builder, event);
        if (!structure)
            return false;
    }
    /* A display's own times are on a clock that is not known, so they cannot rule it out. */
    if (!event->time.dated || event->time.when <= until ||
        event_is(event, KIND(BACKUP_DISPLAYED) | KIND(FAILURE_DISPLAYED))) {
        file_event(builder->group, structure, event);
    } else {
        builder->group->later_events++;
        if (structure)
            structure->later_events++;
    }
    return true;
}

/* By a message that names the data set, or else by the one member among its qualifiers. */
static struct member *owner_of_data_set(const struct group_builder *builder, struct span name)
{
    const struct span *prefix = map_find(&builder->history->data_sets, name);
    struct member **known = prefix ? map_find(&builder->prefixes, *prefix) : NULL;
    struct member *owner = NULL;

    if (known)
        return *known;
    while (name.len) {
        const struct span qualifier = span_take_until(&name, '.');
        struct member *member =
            qualifier.len ? map_find(&builder->group->members, qualifier) : NULL;

        if (member && owner && member != owner)
            return NULL;
        owner = member ? member : owner;
    }
    return owner;
}

/* NULL if its names point to no member, or to several. */
static struct member *owner_of_map(const struct group_builder *builder, const struct log_map *map)
{
    struct member *owner = NULL;

    if (map->owner.len)
        return map_find(&builder->group->members, without_symbols(map->owner));
    for (size_t i = 0; i < map->data_sets.count; i++) {
        struct member *member = owner_of_data_set(builder, map->data_sets.items[i].name);

        if (member && owner && member != owner)
            return NULL;
        owner = member ? member : owner;
    }
    return owner;
}

static uint64_t reach_of(const struct log_map *map)
{
    uint64_t reach = map->highest_written;

    for (size_t i = 0; i < map->data_sets.count; i++)
        if (map->data_sets.items[i].first > reach)
            reach = map->data_sets.items[i].first;
    return reach;
}

static void give_map(struct member *member, const struct log_map *map)
{
    raise_latest(member, map->highest_written);
    member->listing_damaged = member->listing_damaged || map->damaged;
    for (size_t i = 0; i < map->data_sets.count; i++) {
        if (map->data_sets.items[i].unusable)
            member->has_stopped_log = true;
        else
            *ARRAY_PUSH(member->listed) = map->data_sets.items[i];
    }
}

static int by_rba(const void *left, const void *right)
{
    const struct data_set *a = left, *b = right;

    return a->first != b->first ? ORDER_OF(a->first, b->first) : ORDER_OF(a->start, b->start);
}

/* Of two whole listings only the newer counts: the older has archives that were dropped since. */
static void give_maps(const struct group_builder *builder, const struct log_maps *maps)
{
    for (size_t i = 0; i < maps->all.count; i++) {
        const struct log_map *map = &maps->all.items[i];
        struct member *member = owner_of_map(builder, map);

        if (member && !map->has_active_logs) {
            give_map(member, map);
        } else if (member && (!member->newest_map || reach_of(map) >= member->newest_reach)) {
            member->newest_map = map;
            member->newest_reach = reach_of(map);
        }
    }
    MAP_EACH (member, &builder->group->members, struct member) {
        if (member->newest_map)
            give_map(member, member->newest_map);
        ARRAY_SORT(member->listed, by_rba);
    }
}

void group_build(struct sharing_group *group, struct history *history, const struct log_maps *maps,
                 moment until)
{
    struct group_builder builder = {.group = group, .history = history};

    *group = (struct sharing_group){0};
    collect_names(&builder, maps);
    for (size_t i = 0; i < history->events.count && !group->overflowed; i++) {
        group->overflowed = !sort_event(&builder, &history->events.items[i], until);
        if (group->overflowed)
            failure(&history->events.items[i].place,
                    "the input is over the limit of %d members or %d structures", MEMBER_LIMIT,
                    STRUCTURE_LIMIT);
    }
    give_maps(&builder, maps);
    map_free(&builder.names);
    map_free(&builder.prefixes);
    map_free(&builder.claimed);
}

void group_free(struct sharing_group *group)
{
    MAP_EACH (member, &group->members, struct member) {
        free(member->events.items);
        free(member->listed.items);
    }
    MAP_EACH (structure, &group->structures, struct structure) {
        free(structure->events.items);
        free(structure->users.items);
    }
    map_free(&group->members);
    map_free(&group->structures);
    free(group->nameless_damage.items);
}
