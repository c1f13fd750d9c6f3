/* What a bad address says of the pointer behind it. */
#include "rules/words.h"

#include <inttypes.h>

enum {
    LARGEST_FIELD_OFFSET = 0x1000,
    PAGE_SIZE = 0x1000,
};

enum mark_kind {
    MARK_FREED,
    MARK_UNINITIALISED,
    MARK_PAST_END,
};

/* Values with which allocators and debug builds fill memory. */
struct mark {
    uint32_t value;
    enum mark_kind kind;
    const char *writer;
};

static const struct mark marks[] = {
    {0xDDDDDDDD, MARK_FREED, "the debug C runtime fills freed memory"},
    {0xFEEEFEEE, MARK_FREED, "Windows' debug heap fills freed memory"},
    {0xF0F0F0F0, MARK_FREED, "page heap fills freed memory"},
    {0xE5E5E5E5, MARK_FREED, "some allocators fill freed memory"},
    {0xEFEFEFEF, MARK_FREED, "some allocators fill freed memory"},
    {0xCDCDCDCD, MARK_UNINITIALISED, "the debug C runtime fills new heap memory"},
    {0xBAADF00D, MARK_UNINITIALISED, "Windows' debug heap fills new memory"},
    {0xC0C0C0C0, MARK_UNINITIALISED, "page heap fills new memory"},
    {0xE4E4E4E4, MARK_UNINITIALISED, "some allocators fill new memory"},
    {0xCCCCCCCC, MARK_UNINITIALISED, "debug builds fill local variables that were never set"},
    {0xFEFEFEFE, MARK_UNINITIALISED, "the debug C runtime fills the unused part of string buffers"},
    {0xFDFDFDFD, MARK_PAST_END, "the debug C runtime fences each heap block"},
    {0xABABABAB, MARK_PAST_END, "Windows' debug heap fences each block"},
};

static const struct mark *mark_near(uint64_t address) {
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        uint64_t mark = address > UINT32_MAX ? (uint64_t)marks[i].value << 32 | marks[i].value : marks[i].value;
        if (address - mark + LARGEST_FIELD_OFFSET <= (uint64_t)2 * LARGEST_FIELD_OFFSET)
            return &marks[i];
    }
    return NULL;
}

static const struct mark *mark_of(const struct fault *fault) {
    const struct mark *mark = fault->target.known ? mark_near(fault->target.value) : NULL;
    return mark || !fault->pointer.known ? mark : mark_near(fault->pointer.value);
}

/* Windows records no address for an impossible one. Without the instruction, a register that is all fill shows it. */
static const struct mark *mark_in_register(const struct incident *incident, unsigned *number) {
    const struct fault *fault = &incident->fault;
    for (*number = 0; !fault->target.known && !fault->instruction && !incident->context_lost && *number <= X64_R15;
         ++*number) {
        struct optional value = registers_get(&incident->exception.registers, *number);
        if (value.known && value.value > UINT32_MAX && mark_near(value.value))
            return mark_near(value.value);
    }
    return NULL;
}

bool fault_is_heap_mark(const struct incident *incident) {
    const struct mark *mark = mark_of(&incident->fault);
    mark = mark ? mark : mark_in_register(incident, &(unsigned){0});
    return mark && mark->kind != MARK_UNINITIALISED;
}

bool fault_is_null(const struct fault *fault) {
    return fault->target.known && fault->target.value < NULL_REGION;
}

/* Letters where an address should be. With four bytes, only a run of one letter is too unlikely to be chance. */
static bool is_text(uint64_t address) {
    if (address <= UINT32_MAX)
        return (address & 0xFF) * 0x01010101 == address && (address & 0xFF) >= 'A' && (address & 0xFF) <= 'z';
    for (; address; address >>= 8)
        if ((address & 0xFF) < ' ' || (address & 0xFF) > '~')
            return false;
    return true;
}

static bool is_garbage(const struct incident *incident) {
    uint64_t target = incident->fault.target.value;
    return incident->arch == ARCH_X64 && target >> 47 && target >> 47 != UINT64_MAX >> 47;
}

static const char *verb_of(enum access access) {
    static const char *const verbs[] = {
        [ACCESS_UNKNOWN] = "went", [ACCESS_READ] = "read", [ACCESS_WRITE] = "wrote", [ACCESS_EXECUTE] = "called"};
    return verbs[access];
}

static const char *by_region(const struct inquiry *inquiry) {
    const struct incident *incident = inquiry->incident;
    const struct fault *fault = &incident->fault;
    const struct memory_region *region = memory_region_at(&incident->memory, fault->target.value);
    bool mapped = region && region->state == REGION_COMMITTED && (region->flags & REGION_READ);
    if (fault->access == ACCESS_EXECUTE)
        return "it jumped to an address that holds no code";
    if (fault->access == ACCESS_WRITE && (mapped || incident_module_at(incident, fault->target.value)))
        return "it wrote to memory that may only be read";
    if (fault->access == ACCESS_UNKNOWN)
        return "it used memory that it does not own";
    return fault->access == ACCESS_WRITE ? "it wrote to memory that it does not own"
                                         : "it read memory that it does not own";
}

const char *words_bad_access(const struct inquiry *inquiry) {
    static const char *const pointers[] = {
        [MARK_FREED] = "a pointer that it took from freed memory",
        [MARK_UNINITIALISED] = "a pointer that was never set",
        [MARK_PAST_END] = "a pointer that it took from beyond the end of a block of memory",
    };
    const struct fault *fault = &inquiry->incident->fault;
    const struct mark *mark = mark_of(fault);
    const char *verb = verb_of(fault->access);
    const struct mark *likely = mark_in_register(inquiry->incident, &(unsigned){0});
    if (fault->on_return)
        return "a function's return address had been overwritten, as happens when a buffer on the stack overflows";
    if (likely)
        return words(inquiry, "it most likely used %s", pointers[likely->kind]);
    if (!fault->target.known)
        return "it used memory that it does not own (an access violation)";
    if (fault->deliberate_store)
        return "it wrote a constant through a null pointer that the instruction names itself, which is how programs "
               "crash on purpose";
    if (fault->unflipped.known)
        return words(inquiry, "it %s through a pointer with one bit flipped, as faulty or overclocked memory causes",
                     verb);
    if (fault_is_null(fault))
        return words(inquiry, "it %s through a null pointer", verb);
    if (mark)
        return words(inquiry, "it %s through %s", verb, pointers[mark->kind]);
    if (fault->misaligned)
        return "it gave a vector instruction memory that was not aligned for it";
    if (is_text(fault->target.value))
        return words(inquiry, "it %s through a pointer that text had overwritten", verb);
    return is_garbage(inquiry->incident) ? words(inquiry, "it %s through a damaged pointer", verb) : by_region(inquiry);
}

static const char *reading_of(const struct inquiry *inquiry) {
    const struct incident *incident = inquiry->incident;
    const struct fault *fault = &incident->fault;
    const struct mark *mark = mark_of(fault);
    const struct memory_region *before = memory_region_at(&incident->memory, fault->target.value - 1);
    if (fault_is_null(fault))
        return fault->target.value ? " An address so near zero is a null pointer plus a small offset." : "";
    if (mark)
        return words(inquiry, " That comes from 0x%08" PRIx32 ", with which %s.", mark->value, mark->writer);
    if (fault->unflipped.known)
        return words(inquiry, " It is one bit from 0x%" PRIx64 ", which is valid.", fault->unflipped.value);
    if (is_garbage(incident))
        return " No such address can exist.";
    if (fault->target.value % PAGE_SIZE == 0 && before && before->state == REGION_COMMITTED &&
        fault->access != ACCESS_EXECUTE)
        return " That is the first byte past a block of memory, as when a loop runs off the end of a buffer.";
    return "";
}

void cite_bad_access(struct inquiry *inquiry, struct finding *finding) {
    static const char *const actions[] = {[ACCESS_UNKNOWN] = "use",
                                          [ACCESS_READ] = "read",
                                          [ACCESS_WRITE] = "write to",
                                          [ACCESS_EXECUTE] = "run code at"};
    const struct fault *fault = &inquiry->incident->fault;
    unsigned number = 0;
    const struct mark *likely = mark_in_register(inquiry->incident, &number);
    if (likely)
        finding_cite(inquiry, finding, inquiry->incident->exception.line,
                     "No address was recorded, but %s is made of 0x%08" PRIx32 ", with which %s.",
                     register_name(inquiry->incident->exception.registers.arch, number), likely->value, likely->writer);
    if (!fault->target.known)
        return;
    const char *from = "";
    if (fault->pointer_register)
        from = words(inquiry, " (%s was 0x%" PRIx64 ")", fault->pointer_register, fault->pointer.value);
    uint32_t line = inquiry->incident->exception.line;
    finding_cite(inquiry, finding, line ? line : fault->line, "It tried to %s address 0x%" PRIx64 "%s.%s",
                 actions[fault->access], fault->target.value, from, reading_of(inquiry));
}
