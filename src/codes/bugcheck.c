#include "codes/bugcheck.h"

#include "codes/codes.h"

enum {
    VARIANT_MASK = 0xFFFF,
};

static bool row_fits(const struct bugcheck_row *row, uint32_t code, const struct bugcheck *bugcheck) {
    if (row->code != code || !row->case_parameter)
        return row->code == code;
    /* Exception codes arrive with and without sign extension. */
    struct optional value = bugcheck->parameters[row->case_parameter - 1];
    return value.known && (uint32_t)value.value == row->case_value &&
           (value.value <= UINT32_MAX || (value.value >> 32 == UINT32_MAX && row->case_value > INT32_MAX));
}

struct bugcheck_kind bugcheck_kind_of(const struct incident *incident) {
    struct bugcheck_kind kind = {.code = (uint32_t)incident->code.value};
    if ((kind.code & ~(uint32_t)VARIANT_MASK) == BUGCHECK_VARIANT)
        kind.code &= VARIANT_MASK;
    struct bugcheck_table table = bugcheck_table();
    for (const struct bugcheck_row *row = table.rows; row < table.rows + table.count; row++) {
        if (!row_fits(row, kind.code, &incident->records.bugcheck))
            continue;
        kind.nature = row->nature;
        kind.is_live = row->is_live;
        kind.variety = row->variety ? table.text + row->variety : NULL;
        for (size_t i = 0; i < BUGCHECK_PARAMETERS; i++) {
            kind.roles[i] = row->roles[i];
            kind.words[i] = row->words[i] ? table.text + row->words[i] : NULL;
        }
    }
    return kind;
}

unsigned bugcheck_parameter_number(const struct bugcheck_kind *kind, enum parameter_role role) {
    for (unsigned i = 0; i < BUGCHECK_PARAMETERS; i++)
        if (kind->roles[i] == role)
            return i + 1;
    return 0;
}

struct optional bugcheck_parameter(const struct incident *incident, const struct bugcheck_kind *kind,
                                   enum parameter_role role) {
    unsigned number = bugcheck_parameter_number(kind, role);
    return number ? incident->records.bugcheck.parameters[number - 1] : (struct optional){0};
}

enum access bugcheck_access(enum parameter_role role, uint64_t value) {
    bool is_page_fault = role == PARAMETER_PAGE_FAULT;
    if (role != PARAMETER_ACCESS && !is_page_fault)
        return ACCESS_UNKNOWN;
    if (value == 0)
        return ACCESS_READ;
    if (value == 1 || (is_page_fault && (value == 2 || value == 3)))
        return ACCESS_WRITE;
    return value == 2 || value == 8 || (is_page_fault && (value == 0x10 || value == 0x11)) ? ACCESS_EXECUTE
                                                                                           : ACCESS_UNKNOWN;
}

/* The architectural error codes, as Intel's and AMD's manuals both give them. */
static const char *machine_check_part(uint64_t status) {
    enum {
        CODE_BITS = 0xEFFF, /* without the bit that says whether reports are filtered */
        INTERNAL_TIMER = 0x400,
    };
    uint64_t code = status & CODE_BITS;
    if (code >> 11 == 1)
        return "an error on a bus or interconnect";
    if (code == INTERNAL_TIMER)
        return "a time-out inside the processor";
    if (code >> 8 == 1 || code >> 2 == 3)
        return "an error in the processor's cache";
    if (code >> 7 == 1)
        return "an error in the memory controller or RAM";
    return code >> 4 == 1 ? "an error in the processor's address translation" : NULL;
}

static const char *code_name(enum code_family family, uint64_t value) {
    struct code code;
    return code_by_value(family, (uint32_t)value, &code) ? code.name : NULL;
}

static const char *place_text(struct arena *arena, const struct incident *incident, uint64_t address) {
    struct frame place = {.address = optional_of(address)};
    incident_place_frame(incident, &place);
    return place.module ? frame_text(arena, &place) : NULL;
}

static const char *value_text(struct arena *arena, const struct incident *incident, const struct bugcheck_kind *kind,
                              enum parameter_role role, uint64_t value) {
    static const char *const accesses[] = {
        [ACCESS_READ] = "a read", [ACCESS_WRITE] = "a write", [ACCESS_EXECUTE] = "running code"};
    const struct bugcheck *bugcheck = &incident->records.bugcheck;
    switch (role) {
    case PARAMETER_CASE:
        return kind->variety;
    case PARAMETER_INSTRUCTION:
    case PARAMETER_DRIVER_ADDRESS:
        return place_text(arena, incident, value);
    case PARAMETER_ACCESS:
    case PARAMETER_PAGE_FAULT:
        return accesses[bugcheck_access(role, value)];
    case PARAMETER_IRQL:
        return value == 2 ? "DISPATCH_LEVEL" : NULL;
    case PARAMETER_EXCEPTION:
    case PARAMETER_STATUS:
        return value ? code_name(CODE_NTSTATUS, value) : NULL;
    case PARAMETER_FAST_FAIL:
        return code_name(CODE_FAST_FAIL, value);
    case PARAMETER_MACHINE_CHECK:
        return machine_check_part(value);
    case PARAMETER_REQUEST:
        return bugcheck->holder ? arena_printf(arena, "now with %s", bugcheck->holder->name) : NULL;
    case PARAMETER_DRIVER_NAME:
        return bugcheck->named ? bugcheck->named->name : NULL;
    case PARAMETER_PROCESS:
        return bugcheck->process;
    default:
        return NULL;
    }
}

const char *bugcheck_explain_parameter(struct arena *arena, const struct incident *incident,
                                       const struct bugcheck_kind *kind, size_t index) {
    struct optional value = incident->records.bugcheck.parameters[index];
    const char *words = kind->words[index];
    const char *said = words && value.known ? value_text(arena, incident, kind, kind->roles[index], value.value) : NULL;
    return said ? arena_printf(arena, "%s: %s", words, said) : words;
}
