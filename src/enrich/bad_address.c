/* What else the dump says of a bad address. */
#include "enrich/steps.h"

static bool is_mapped(const struct incident *incident, uint64_t address) {
    const struct memory_region *region = memory_region_at(&incident->memory, address);
    return (region && region->state == REGION_COMMITTED) || incident_module_at(incident, address) ||
           memory_view(&incident->memory, address).size;
}

/* Nearly any stray address is one low bit from something. So only an impossible one counts, with one bit too many, and
 * none that a small number or a tag in the top bit would explain. */
static void find_flipped_bit(const struct incident *incident, struct fault *fault) {
    uint64_t extra = fault->target.value & UINT64_MAX << 47;
    uint64_t rest = fault->target.value ^ extra;
    if (incident->arch == ARCH_X64 && !incident->kernel_mode && extra && !(extra & (extra - 1)) && !(extra >> 63) &&
        rest >= NULL_REGION && is_mapped(incident, rest))
        fault->unflipped = optional_of(rest);
}

void enrich_bad_address(struct enrichment *enrichment) {
    struct incident *incident = enrichment->incident;
    struct fault *fault = &incident->fault;
    struct optional sp = registers_sp(&incident->exception.registers);
    unsigned word = arch_pointer_size(incident->arch);
    if (failure_of_incident(incident) != FAILURE_BAD_ACCESS || !fault->target.known || incident->context_lost)
        return;
    find_flipped_bit(incident, fault);
    /* A return leaves its address just below the stack pointer, and a call leaves a good one at it. */
    fault->on_return |= fault->access == ACCESS_EXECUTE && fault->outside_modules && sp.known &&
                        fault->target.value >= NULL_REGION &&
                        optional_is(memory_number(&incident->memory, sp.value - word, word), fault->target.value) &&
                        !incident_module_at(incident, memory_number(&incident->memory, sp.value, word).value);
}
