#include "machine/shadow.h"

#include "machine/proxy.h"

enum { WORD = 4, CHUNK = 16, PAGE_SIZE = 1024, WHOLE_WORD = 0xF };

// Some lanes of an access touched some bytes of a word.
typedef struct {
    uint32_t access, next;
    LaneMask lanes;
    uint8_t bytes;
    bool is_silent;
    uint16_t clash; // one more than a pending finding about two writes, which a read confirms
} Entry;

// Lists of entries, the newest first.
typedef struct {
    uint32_t writes, reads;
} Cell;

typedef struct {
    uint64_t chunks;
    uint32_t access;
    LaneMask lanes;
} WideRead;

// Most accesses of a fast kernel are 16 bytes wide. Until a narrower one splits such a chunk, the
// cell of its first word stands for all four.
typedef struct ShadowPage {
    uint64_t split_chunks, written_chunks;
    VECTOR(WideRead) wide_reads; // of matrices, which would fill most cells
    Cell cells[PAGE_SIZE / WORD];
} ShadowPage;

typedef struct {
    uint32_t access, offset;
    unsigned lane;
} RemoteAccess;

typedef struct Shadow {
    VECTOR(Access) accesses;
    VECTOR(Entry) entries; // 0 ends a list
    uint32_t spare_entries;
    uint32_t first_valid; // of the accesses
    ProxyLog proxy;
    RemoteAccess *remote; // for each block, the last of each warp of another
} Shadow;

// One lane's part of an access.
typedef struct {
    Run *run;
    Shadow *shadow;
    const Timeline *timeline;
    const Access *access;
    Entry entry;
    unsigned lane;
    Place place; // of the word
    bool was_written;
} Touch;

void shadow_start(Run *run)
{
    run->shadow = ARENA_NEW(run->arena, Shadow);
    VECTOR_PUSH(run->arena, &run->shadow->entries, (Entry){0});
    VECTOR_PUSH(run->arena, &run->shadow->accesses, (Access){0});
    run->shadow->remote = ARENA_NEW_ARRAY(run->arena, RemoteAccess,
                                          (size_t)run->block_count * run->clocks.warp_count);
    for (uint32_t i = 0; i < run->block_count; i++)
        run->blocks[i].shadow = ARENA_NEW_ARRAY(run->arena, ShadowPage *, SHADOW_SIZE / PAGE_SIZE);
}

uint32_t shadow_begin(const Turn *turn, Access access)
{
    Shadow *shadow = turn->run->shadow;
    access.is_doubtful = turn->is_doubtful;
    access.warp = turn->warp->timeline.warp;
    access.time = turn->warp->timeline.now;
    access.round = turn_round(turn, first_lane(turn->lanes));
    access.step = turn->step;
    VECTOR_PUSH(turn->run->arena, &shadow->accesses, access);
    return shadow->accesses.count - 1;
}

static uint32_t add_entry(Run *run, Entry entry)
{
    Shadow *shadow = run->shadow;
    uint32_t index = shadow->spare_entries;
    if (!index) {
        VECTOR_PUSH(run->arena, &shadow->entries, entry);
        return shadow->entries.count - 1;
    }
    shadow->spare_entries = shadow->entries.items[index].next;
    shadow->entries.items[index] = entry;
    return index;
}

static void unlink_entry(Shadow *shadow, uint32_t *link)
{
    uint32_t index = *link;
    *link = shadow->entries.items[index].next;
    shadow->entries.items[index].next = shadow->spare_entries;
    shadow->spare_entries = index;
}

// Those lanes of an earlier entry that do not happen before the touch.
static LaneMask unordered_lanes(const Touch *touch, const Entry *entry)
{
    const Access *earlier = &touch->shadow->accesses.items[entry->access];
    Clocks *clocks = &touch->run->clocks;
    if (!earlier->end || (earlier->is_pipelined && touch->access->is_pipelined))
        return timeline_misses(clocks, touch->timeline, touch->lane,
                               (Stamp){earlier->warp, earlier->time, entry->lanes});
    LaneMask observers = earlier->is_per_lane ? entry->lanes : ALL_LANES;
    return event_is_known(clocks, earlier->end, observers, touch->timeline, touch->lane)
               ? 0
               : entry->lanes;
}

static bool may_race(const Touch *touch, const Entry *entry)
{
    const Access *earlier = &touch->shadow->accesses.items[entry->access];
    unsigned weaker = MIN(earlier->strength, touch->access->strength);
    unsigned stronger = MAX(earlier->strength, touch->access->strength);
    // An access that data leads to is taken to happen sometimes, but not in two threads at once.
    unsigned doubts = earlier->is_doubtful + touch->access->is_doubtful;
    return weaker < (stronger == STRENGTH_POLL ? STRENGTH_VOLATILE : STRENGTH_ATOMIC) &&
           doubts + (earlier->writes && touch->access->writes) < 2 &&
           entry->access >= touch->shadow->first_valid;
}

static Collision collision_with(const Touch *touch, const Entry *entry, LaneMask lanes)
{
    return (Collision){&touch->shadow->accesses.items[entry->access],
                       touch->access,
                       first_lane(lanes),
                       touch->lane,
                       touch->place.block,
                       touch->place.offset + first_lane(entry->bytes & touch->entry.bytes)};
}

// A thread that has stored the same value itself, or knows who has, reads it either way.
static bool knows_equal_write(const Touch *touch, const Cell *cell)
{
    const Entry *entries = touch->shadow->entries.items;
    for (uint32_t i = cell->writes; i; i = entries[i].next)
        if (entries[i].is_silent && entries[i].bytes & touch->entry.bytes &&
            unordered_lanes(touch, &entries[i]) != entries[i].lanes)
            return true;
    return false;
}

static void check_proxy_fence(const Touch *touch, const Entry *entry)
{
    const ProxyLog *log = &touch->shadow->proxy;
    Access *write = &touch->shadow->accesses.items[entry->access];
    Stamp stamp = {write->warp, write->time, entry->lanes};
    if (!write->is_fenced &&
        !proxy_is_fenced(log, &touch->run->clocks, entry->access, stamp, touch->timeline,
                         touch->lane) &&
        !proxy_may_be_overwritten(log, entry->access, touch->place)) {
        Collision collision = collision_with(touch, entry, entry->lanes);
        race_report_unfenced(touch->run, &collision);
    }
    write->is_fenced = true;
}

static void confirm_clash(const Touch *touch, const Entry *entry)
{
    Finding *finding = touch->run->findings.items[entry->clash - 1];
    if (finding->is_pending && !touch->run->speculation) {
        finding->is_pending = false;
        finding_note(
            finding, touch->access->step->span, "%s then reads it here",
            run_thread_name(touch->run, &touch->run->warps[touch->access->warp], touch->lane));
    }
}

// Two writes do harm only if someone reads the result: kernels send what they do not want to a
// spare place.
static void report(Touch *touch, const Entry *entry, LaneMask lanes)
{
    Collision collision = collision_with(touch, entry, lanes);
    Finding *finding = race_report(touch->run, &collision);
    if (finding)
        finding->only_user = collision.earlier->step->only_user | touch->access->step->only_user;
    if (finding && touch->access->writes && collision.earlier->writes &&
        touch->access->step->action != ACTION_UPDATES &&
        collision.earlier->step->action != ACTION_UPDATES) {
        finding->is_pending = true;
        touch->entry.clash = (uint16_t)touch->run->findings.count;
    }
}

static void check_writes(Touch *touch, const Cell *cell)
{
    const Access *access = touch->access;
    const Entry *entries = touch->shadow->entries.items;
    for (uint32_t i = cell->writes; i; i = entries[i].next) {
        const Entry *entry = &entries[i];
        if (!(entry->bytes & touch->entry.bytes))
            continue;
        touch->was_written = true;
        touch->shadow->accesses.items[entry->access].was_read |=
            !access->writes || access->step->action == ACTION_UPDATES;
        if (touch->entry.is_silent || !may_race(touch, entry) ||
            (entry->is_silent && !access->writes))
            continue;
        if (entry->clash && !access->writes)
            confirm_clash(touch, entry);
        LaneMask lanes = unordered_lanes(touch, entry);
        if (lanes && entry->clash && access->writes)
            touch->entry.clash = entry->clash;
        else if (lanes && (access->writes || !knows_equal_write(touch, cell)))
            report(touch, entry, lanes);
        else if (!lanes && access->uses_proxy && !access->writes &&
                 !touch->shadow->accesses.items[entry->access].uses_proxy)
            check_proxy_fence(touch, entry);
    }
}

static void check_reads(Touch *touch, const Cell *cell)
{
    const Entry *entries = touch->shadow->entries.items;
    for (uint32_t i = cell->reads; i; i = entries[i].next) {
        LaneMask lanes = entries[i].bytes & touch->entry.bytes && may_race(touch, &entries[i])
                             ? unordered_lanes(touch, &entries[i])
                             : 0;
        if (lanes)
            report(touch, &entries[i], lanes);
        touch->run->terms->work++;
    }
}

static void remove_bytes(Shadow *shadow, uint32_t *link, uint8_t bytes)
{
    while (*link) {
        Entry *entry = &shadow->entries.items[*link];
        entry->bytes &= ~bytes;
        if (entry->bytes)
            link = &entry->next;
        else
            unlink_entry(shadow, link);
    }
}

static bool is_like(const Touch *touch, const Entry *entry)
{
    const Access *earlier = &touch->shadow->accesses.items[entry->access];
    return !(entry->bytes & ~touch->entry.bytes) && entry->is_silent == touch->entry.is_silent &&
           earlier->strength == touch->access->strength &&
           earlier->is_doubtful == touch->access->is_doubtful;
}

// Adds an entry that does not replace the others. To keep the list short it drops those at its head
// that happen before it, and the third of one warp, which could only show a race once more.
static void share(Touch *touch, uint32_t *list)
{
    Shadow *shadow = touch->shadow;
    Entry *entries = shadow->entries.items;
    if (entries[*list].access == touch->entry.access &&
        entries[*list].bytes == touch->entry.bytes && is_like(touch, &entries[*list])) {
        entries[*list].lanes |= touch->entry.lanes;
        return;
    }
    while (*list && is_like(touch, &entries[*list]) && !unordered_lanes(touch, &entries[*list]))
        unlink_entry(shadow, list);
    uint32_t *second = &entries[*list].next;
    if (*list && *second && is_like(touch, &entries[*second]) &&
        shadow->accesses.items[entries[*list].access].warp == touch->access->warp &&
        shadow->accesses.items[entries[*second].access].warp == touch->access->warp)
        unlink_entry(shadow, second);
    touch->entry.next = *list;
    *list = add_entry(touch->run, touch->entry);
}

static bool replaces_all(const Touch *touch)
{
    const Access *access = touch->access;
    return access->writes && access->strength < STRENGTH_ATOMIC && !access->is_doubtful &&
           !touch->entry.is_silent;
}

static void touch_cell(Touch *touch, Cell *cell)
{
    const Access *access = touch->access;
    touch->entry.clash = 0;
    check_writes(touch, cell);
    if (access->writes && !touch->entry.is_silent)
        check_reads(touch, cell);
    if (replaces_all(touch)) {
        remove_bytes(touch->shadow, &cell->reads, touch->entry.bytes);
        remove_bytes(touch->shadow, &cell->writes, touch->entry.bytes);
        touch->entry.next = cell->writes;
        cell->writes = add_entry(touch->run, touch->entry);
    } else {
        share(touch, access->writes ? &cell->writes : &cell->reads);
    }
    touch->run->terms->work += 2;
}

static uint32_t copy_list(Run *run, uint32_t list)
{
    uint32_t first = 0, last = 0;
    for (; list; list = run->shadow->entries.items[list].next) {
        uint32_t copy = add_entry(run, run->shadow->entries.items[list]);
        *(last ? &run->shadow->entries.items[last].next : &first) = copy;
        last = copy;
    }
    return first;
}

static ShadowPage *page_of(const Touch *touch, uint32_t index)
{
    ShadowPage **slot = &touch->place.block->shadow[index];
    if (!*slot) {
        *slot = ARENA_NEW(touch->run->arena, ShadowPage);
        touch->run->terms->work += sizeof **slot / BYTES_OF_WORK;
    }
    return *slot;
}

static void check_wide_reads(Touch *touch, const ShadowPage *page, uint64_t chunk, uint32_t start)
{
    if (touch->entry.is_silent)
        return;
    touch->place.offset = start;
    touch->entry.bytes = WHOLE_WORD;
    VECTOR_EACH (const WideRead, read, &page->wide_reads) {
        Entry entry = {read->access, .lanes = read->lanes, .bytes = WHOLE_WORD};
        if (read->chunks & chunk && may_race(touch, &entry) && unordered_lanes(touch, &entry))
            report(touch, &entry, read->lanes);
    }
}

// The bytes from `start` to `end` lie in one chunk.
static void touch_chunk(Touch *touch, uint32_t start, uint32_t end)
{
    ShadowPage *page = page_of(touch, start / PAGE_SIZE);
    uint64_t chunk = UINT64_C(1) << start % PAGE_SIZE / CHUNK;
    if (touch->access->writes) {
        page->written_chunks |= chunk;
        check_wide_reads(touch, page, chunk, start);
    }
    Cell *cells = &page->cells[start % PAGE_SIZE / CHUNK * (CHUNK / WORD)];
    bool is_whole = end - start == CHUNK;
    if (!is_whole && !(page->split_chunks & chunk)) {
        page->split_chunks |= chunk;
        for (unsigned i = 1; i < CHUNK / WORD; i++)
            cells[i] =
                (Cell){copy_list(touch->run, cells->writes), copy_list(touch->run, cells->reads)};
    }
    if (!(page->split_chunks & chunk))
        end = start + WORD;
    for (uint32_t word = start / WORD * WORD; word < end; word += WORD) {
        touch->place.offset = word;
        touch->entry.bytes = (uint8_t)(WHOLE_WORD << (MAX(start, word) - word) &
                                       WHOLE_WORD >> (word + WORD - MIN(end, word + WORD)));
        touch_cell(touch, &cells[word % CHUNK / WORD]);
    }
    if (is_whole && page->split_chunks & chunk && replaces_all(touch)) {
        page->split_chunks &= ~chunk;
        for (unsigned i = 1; i < CHUNK / WORD; i++)
            unlink_entry(touch->shadow, &cells[i].writes);
    }
}

static Touch start_touch(const Turn *turn, uint32_t access, unsigned lane, Place place)
{
    Shadow *shadow = turn->run->shadow;
    return (Touch){turn->run,
                   shadow,
                   &turn->warp->timeline,
                   &shadow->accesses.items[access],
                   {access, .lanes = lane_bit(lane)},
                   lane,
                   place};
}

INLINE_CALLEES bool shadow_touch(const Turn *turn, uint32_t access, unsigned lane, Place place,
                                 uint32_t size, bool is_silent)
{
    Run *run = turn->run;
    Touch touch = start_touch(turn, access, lane, place);
    touch.entry.is_silent = is_silent;
    uint32_t end = MIN(place.offset + size, SHADOW_SIZE);
    for (uint32_t start = place.offset; start < end; start = start / CHUNK * CHUNK + CHUNK)
        touch_chunk(&touch, start, MIN(end, start / CHUNK * CHUNK + CHUNK));
    if (place.block != turn->warp->block && !touch.access->end && !turn->is_doubtful &&
        turn->step->action < ACTION_COPIES_ASYNC)
        run->shadow->remote[place.block->rank * run->clocks.warp_count + touch.access->warp] =
            (RemoteAccess){access, place.offset, lane};
    return touch.was_written;
}

void chunk_set_add(Arena *arena, ChunkSet *set, uint32_t offset)
{
    uint32_t i = set->count;
    while (i && set->items[i - 1].page != offset / PAGE_SIZE)
        i--;
    if (!i)
        VECTOR_PUSH(arena, set, (PageChunks){offset / PAGE_SIZE});
    set->items[(i ? i : set->count) - 1].chunks |= UINT64_C(1) << offset % PAGE_SIZE / CHUNK;
}

// Older reads that happen before this one are dropped. The last two stay, since the readers of one
// tile often read different parts of a page.
static void add_wide_read(const Touch *touch, ShadowPage *page, uint64_t chunks)
{
    const Access *accesses = touch->shadow->accesses.items;
    if (page->wide_reads.count &&
        accesses[VECTOR_LAST(&page->wide_reads)->access].end == touch->access->end) {
        VECTOR_LAST(&page->wide_reads)->chunks |= chunks;
        return;
    }
    uint32_t kept = 0;
    VECTOR_EACH (const WideRead, read, &page->wide_reads) {
        bool is_recent = read + 2 > VECTOR_LAST(&page->wide_reads);
        if (is_recent || unordered_lanes(touch, &(Entry){read->access, .lanes = read->lanes}))
            page->wide_reads.items[kept++] = *read;
    }
    page->wide_reads.count = kept;
    VECTOR_PUSH(touch->run->arena, &page->wide_reads,
                (WideRead){chunks, touch->entry.access, touch->entry.lanes});
}

void shadow_read_chunks(const Turn *turn, uint32_t access, unsigned lane, ThreadBlock *block,
                        const ChunkSet *set)
{
    Touch touch = start_touch(turn, access, lane, (Place){block});
    touch.entry.bytes = WHOLE_WORD;
    VECTOR_EACH (const PageChunks, part, set) {
        ShadowPage *page = page_of(&touch, part->page);
        for (uint64_t rest = part->chunks & page->written_chunks; rest; rest &= rest - 1) {
            unsigned chunk = (unsigned)__builtin_ctzll(rest);
            unsigned words = page->split_chunks >> chunk & 1 ? CHUNK / WORD : 1;
            for (unsigned word = chunk * CHUNK / WORD; words--; word++) {
                touch.place.offset = part->page * PAGE_SIZE + word * WORD;
                check_writes(&touch, &page->cells[word]);
                turn->run->terms->work++;
            }
        }
        add_wide_read(&touch, page, part->chunks);
        turn->run->terms->work++;
    }
}

static uint32_t last_write(const Run *run, Place place)
{
    const ShadowPage *page = place.block->shadow[place.offset / PAGE_SIZE];
    if (!page)
        return 0;
    uint32_t within = place.offset % PAGE_SIZE;
    bool is_split = page->split_chunks >> within / CHUNK & 1;
    const Entry *entries = run->shadow->entries.items;
    uint32_t i = page->cells[(is_split ? within : within / CHUNK * CHUNK) / WORD].writes;
    while (i && !(entries[i].bytes >> within % WORD & 1))
        i = entries[i].next;
    return entries[i].access;
}

bool shadow_is_written_by(const Run *run, Place place, uint32_t access)
{
    return last_write(run, place) == access;
}

uint64_t shadow_version(const Run *run, Place place)
{
    const Access *write = &run->shadow->accesses.items[last_write(run, place)];
    uint64_t key = key_with_number(place.block->rank << RANK_SHIFT | place.offset,
                                   (uint64_t)write->warp << 32 | write->time);
    return key_with_number(key, write->step ? write->step->span.start : 0);
}

void shadow_note_opaque(Run *run, uint32_t access, Place place)
{
    VECTOR_PUSH(run->arena, &run->shadow->proxy.opaque_writes, (OpaqueWrite){access, place});
}

void shadow_fence_proxy(const Turn *turn)
{
    proxy_log_fence(&turn->run->shadow->proxy, turn, turn->run->shadow->accesses.count);
}

void shadow_forget(Run *run)
{
    run->shadow->first_valid = run->shadow->accesses.count;
}

// Whether the store at that place went to shared memory, where nobody was seen to read it.
static bool is_dead_end(const Shadow *shadow, uint32_t store)
{
    bool was_made = false;
    VECTOR_EACH (const Access, access, &shadow->accesses) {
        if (access->step && access->step->span.start == store &&
            (access->was_read || access->is_doubtful))
            return false;
        was_made |= access->step && access->step->span.start == store;
    }
    return was_made;
}

// A kernel that reads shared memory and never writes any is a probe or a benchmark.
void shadow_finish(Run *run)
{
    VECTOR_EACH (Finding *const, finding, &run->findings)
        (*finding)->is_pending |=
            (*finding)->rule == RULE_UNINITIALIZED_READ
                ? !shadow_footprint(run)
                : (*finding)->only_user && is_dead_end(run->shadow, (*finding)->only_user);
    const RemoteAccess *remote = run->shadow->remote;
    for (uint32_t i = 0; i < run->block_count * run->clocks.warp_count; i++) {
        const Access *access = &run->shadow->accesses.items[remote[i].access];
        const ThreadBlock *block = &run->blocks[i / run->clocks.warp_count];
        Stamp stamp = {access->warp, access->time, lane_bit(remote[i].lane)};
        if (remote[i].access && clock_misses(block->exited, stamp))
            race_report_exited(run, &(Collision){.later = access,
                                                 .later_lane = remote[i].lane,
                                                 .block = block,
                                                 .offset = remote[i].offset});
    }
}

static uint32_t count_written_words(const ShadowPage *page)
{
    uint32_t count = 0;
    for (uint64_t rest = page->written_chunks; rest; rest &= rest - 1) {
        unsigned chunk = (unsigned)__builtin_ctzll(rest);
        for (unsigned word = chunk * CHUNK / WORD; word < (chunk + 1) * CHUNK / WORD; word++)
            count += !(page->split_chunks >> chunk & 1) || page->cells[word].writes;
    }
    return count;
}

uint32_t shadow_footprint(const Run *run)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < SHARED_SIZE / PAGE_SIZE; i++)
        if (run->blocks->shadow[i])
            count += count_written_words(run->blocks->shadow[i]);
    return count;
}
