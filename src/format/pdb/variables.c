/* The variables of a procedure and its inline sites, and the global ones. */
#include "base/utf.h"
#include "format/pdb/internal.h"

#include <stdlib.h>

enum {
    S_FRAMEPROC = 0x1012,
    S_BLOCK32 = 0x1103,
    S_BPREL32 = 0x110B,
    S_LDATA32 = 0x110C,
    S_GDATA32 = 0x110D,
    S_REGREL32 = 0x1111,
    S_LOCAL = 0x113E,
    S_DEFRANGE_REGISTER = 0x1141,
    S_DEFRANGE_FRAMEPOINTER_REL = 0x1142,
    S_DEFRANGE_FRAMEPOINTER_REL_FULL_SCOPE = 0x1144,
    S_DEFRANGE_REGISTER_REL = 0x1145,

    CV_ALLREG_VFRAME = 30006,
    LOCAL_IS_PARAMETER = 1,
    FRAME_IS_OPTIMISED = 1 << 20,
    NO_BASE = 255,
    BASE_SP = 4,
    BASE_BP = 5,
};

struct reading {
    struct pdb *pdb;
    struct arena *arena;
    pdb_location location;
    struct pdb_instruction instruction;
    struct variables *variables;
    unsigned depth;
    uint32_t frame_flags;
    uint32_t frame_size;
    bool is_past_prolog;
    struct location virtual_frame;
    bool has_ranges; /* the compiler says where each value is, so the records of home slots are not to be believed */
    struct variable *open; /* the one that the next ranges are of */
};

/* From CodeView's numbers for the general registers of each width. */
static unsigned register_of(uint16_t number) {
    static const uint8_t wide[] = {0, 3, 1, 2, 6, 7, 5, 4};
    if ((number >= 1 && number <= 4) || (number >= 9 && number <= 24))
        return (number - 1U) % 8;
    if (number >= 324 && number <= 335)
        return wide[number < 328 ? number - 320 : number - 328];
    return number >= 336 && number <= 367 ? 8 + (number - 336U) % 8 : NO_BASE;
}

static struct location in_memory(const struct reading *reading, unsigned base, int32_t offset) {
    struct location location =
        base == CV_ALLREG_VFRAME
            ? reading->virtual_frame
            : (struct location){base == NO_BASE ? LOCATION_NONE : LOCATION_MEMORY, base, .offset = 0};
    location.offset += offset;
    return location;
}

/* The program of a realigned frame has "$T0 $T1 8 - 16 @ =", where $T1 is the address of the return address. */
static struct location find_virtual_frame(struct pdb *pdb, struct arena *arena, uint64_t rva) {
    static const char start[] = "$T0 $T1 ";
    struct frame_data data;
    if (!pdb->is_x86 || !pdb_frame_data(pdb, rva, &data) || !data.program.size ||
        !memchr(data.program.data, '@', data.program.size))
        return (struct location){LOCATION_MEMORY, LOCATION_BASE_CFA, .offset = -4};
    const char *at = strstr(utf8_copy(arena, data.program), start);
    char *end = NULL;
    unsigned long below = at ? strtoul(at + strlen(start), &end, 10) : 0;
    unsigned long alignment = end && strncmp(end, " - ", 3) == 0 ? strtoul(end + 3, &end, 10) : 0;
    return (struct location){alignment && strncmp(end, " @", 2) == 0 ? LOCATION_MEMORY : LOCATION_NONE,
                             LOCATION_BASE_CFA, 0, (uint16_t)(below + 4), (uint16_t)alignment};
}

static unsigned frame_pointer(const struct reading *reading) {
    static const unsigned bases[2][4] = {{NO_BASE, BASE_SP, BASE_BP, 13}, {NO_BASE, CV_ALLREG_VFRAME, BASE_BP, 3}};
    return bases[reading->pdb->is_x86]
                [reading->frame_flags >> (reading->open->is_argument && !reading->depth ? 16 : 14) & 3];
}

static bool range_holds(const struct reading *reading, struct cursor *body) {
    uint64_t distance = reading->location - pdb_take_location(body);
    bool holds = distance < cursor_u16(body);
    while (holds && cursor_left(body) >= 4) {
        uint16_t gap = cursor_u16(body);
        holds = distance - gap >= cursor_u16(body);
    }
    return holds && !body->failed;
}

static void take_range(struct reading *reading, struct pdb_record record) {
    struct cursor *body = &record.body;
    struct location location = {0};
    bool is_of_frame =
        record.kind == S_DEFRANGE_FRAMEPOINTER_REL || record.kind == S_DEFRANGE_FRAMEPOINTER_REL_FULL_SCOPE;
    uint16_t number = is_of_frame ? 0 : cursor_u16(body);
    bool is_part = !is_of_frame && (cursor_u16(body) & 1) && record.kind == S_DEFRANGE_REGISTER_REL;
    unsigned base = is_of_frame ? frame_pointer(reading) : number == CV_ALLREG_VFRAME ? number : register_of(number);
    if (record.kind != S_DEFRANGE_REGISTER)
        location = in_memory(reading, base, (int32_t)cursor_u32(body));
    else if (base < NO_BASE)
        location = (struct location){LOCATION_REGISTER, base, .offset = 0};
    bool holds =
        record.kind == S_DEFRANGE_FRAMEPOINTER_REL_FULL_SCOPE ? reading->is_past_prolog : range_holds(reading, body);
    /* A slot outlasts a register across a call. */
    if (holds && !is_part && location.kind > reading->open->location.kind)
        reading->open->location = location;
}

static struct variable *add(struct reading *reading, type_id type, struct slice name) {
    struct variable *variable = name.size && reading->variables->list.count < VARIABLES_MOST
                                    ? ARRAY_PUSH(reading->arena, &reading->variables->list)
                                    : NULL;
    if (variable)
        *variable = (struct variable){utf8_copy(reading->arena, name), type, .inline_depth = reading->depth};
    return variable;
}

/* Code that was not optimised has one record for each variable. Its arguments lie above the return address. */
static void take_slot(struct reading *reading, struct pdb_record record) {
    struct cursor *body = &record.body;
    int32_t offset = (int32_t)cursor_u32(body);
    type_id type = cursor_u32(body);
    unsigned base = record.kind == S_BPREL32 ? BASE_BP : register_of(cursor_u16(body));
    struct variable *variable = reading->has_ranges ? NULL : add(reading, type, cursor_string(body));
    if (!variable)
        return;
    variable->is_argument =
        reading->pdb->is_x86 ? base != BASE_SP && offset > 0 : base == BASE_SP && offset > (int64_t)reading->frame_size;
    if (reading->is_past_prolog && !(reading->frame_flags & FRAME_IS_OPTIMISED))
        variable->location = in_memory(reading, base, offset);
}

static bool scope_holds(const struct reading *reading, struct pdb_record record) {
    if (record.kind != S_BLOCK32)
        return pdb_site_holds(reading->pdb, record, &reading->instruction);
    uint32_t size = cursor_u32(&record.body);
    return reading->location - pdb_take_location(&record.body) < size;
}

/* Reads the records of one function, and of its blocks that hold the instruction. Returns the inline site that holds
 * it. */
static struct cursor take_scope(struct reading *reading, struct cursor records) {
    struct cursor inner = {.failed = true};
    while (cursor_left(&records)) {
        struct pdb_record record = pdb_take_record(&records);
        if (record.kind == S_BLOCK32 || record.kind == S_INLINESITE || record.kind == S_INLINESITE2) {
            cursor_skip(&record.body, 4); /* pParent */
            uint32_t end = cursor_u32(&record.body) - reading->instruction.procedure;
            if (end < records.offset || end > records.bytes.size)
                break;
            if (record.kind == S_BLOCK32 && scope_holds(reading, record))
                continue; /* its variables are the scope's own */
            if (record.kind != S_BLOCK32 && inner.failed && scope_holds(reading, record))
                inner = cursor_at(slice_part(records.bytes, 0, end), records.offset);
            cursor_seek(&records, end);
        } else if (record.kind == S_FRAMEPROC) {
            reading->frame_size = cursor_u32(&record.body);
            cursor_skip(&record.body, 18);
            reading->frame_flags = cursor_u32(&record.body);
        } else if (record.kind == S_LOCAL) {
            type_id type = cursor_u32(&record.body);
            bool is_argument = cursor_u16(&record.body) & LOCAL_IS_PARAMETER;
            reading->has_ranges = true;
            if ((reading->open = add(reading, type, cursor_string(&record.body))))
                reading->open->is_argument = is_argument;
        } else if (record.kind == S_REGREL32 || record.kind == S_BPREL32) {
            reading->open = NULL;
            take_slot(reading, record);
        } else if (reading->open &&
                   (record.kind == S_DEFRANGE_REGISTER || record.kind == S_DEFRANGE_FRAMEPOINTER_REL ||
                    record.kind == S_DEFRANGE_FRAMEPOINTER_REL_FULL_SCOPE || record.kind == S_DEFRANGE_REGISTER_REL)) {
            take_range(reading, record);
        }
    }
    return inner;
}

bool pdb_variables(struct pdb *pdb, struct arena *arena, uint64_t rva, struct variables *variables) {
    struct reading reading = {.pdb = pdb, .arena = arena, .variables = variables};
    struct pdb_address address;
    if (!pdb_locate(pdb, rva, &address) || !pdb_find_instruction(pdb, address.location, &reading.instruction))
        return false;
    reading.location = address.location;
    reading.virtual_frame = find_virtual_frame(pdb, arena, rva);
    struct cursor records = msf_read(&pdb->msf, reading.instruction.records, reading.instruction.procedure, UINT32_MAX);
    struct pdb_record procedure = pdb_take_record(&records);
    cursor_skip(&procedure.body, 16); /* pParent, pEnd, pNext, len */
    reading.is_past_prolog = reading.instruction.part || reading.instruction.offset >= cursor_u32(&procedure.body);
    for (; !records.failed; reading.depth++) {
        reading.open = NULL;
        records = take_scope(&reading, records);
    }
    return true;
}

bool pdb_global(struct pdb *pdb, struct arena *arena, uint64_t rva, struct variable *variable) {
    struct cursor records =
        msf_read(&pdb->msf, pdb->symbol_records, 0, pdb->omap_to_linked.stream.size ? 0 : UINT32_MAX);
    struct slice found = {0};
    *variable = (struct variable){.location = {LOCATION_MEMORY, LOCATION_BASE_MODULE, .offset = 0}};
    while (cursor_left(&records)) {
        struct pdb_record record = pdb_take_record(&records);
        if (record.kind != S_GDATA32 && record.kind != S_LDATA32)
            continue;
        type_id type = cursor_u32(&record.body);
        uint32_t start = 0;
        bool is_placed = pdb_linked_address(pdb, pdb_take_location(&record.body), &start);
        struct slice own = cursor_string(&record.body);
        if (is_placed && start <= rva && start > variable->location.offset) {
            variable->type = type;
            variable->location.offset = start;
            found = own;
        }
    }
    variable->name = utf8_copy(arena, found);
    return found.size != 0;
}
