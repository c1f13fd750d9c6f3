/* Tests on sixteen bytes at once, for the few loops that pass over every byte of a large input. A test leaves all bits
 * set in the lanes that pass. */
#ifndef BASE_LANES_H
#define BASE_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    LANE_COUNT = 16
};

#if defined(__SSE2__) && defined(__GNUC__) && !defined(LANES_PORTABLE)
#include <emmintrin.h>

struct lanes {
    __m128i all;
};

static inline struct lanes lanes_equal(struct lanes lanes, char byte) {
    return (struct lanes){_mm_cmpeq_epi8(lanes.all, _mm_set1_epi8(byte))};
}

/* From `low` to `high`, which are ASCII. */
static inline struct lanes lanes_within(struct lanes lanes, char low, char high) {
    __m128i moved = _mm_add_epi8(lanes.all, _mm_set1_epi8((char)(INT8_MIN - low)));
    return (struct lanes){_mm_cmplt_epi8(moved, _mm_set1_epi8((char)(INT8_MIN + high - low + 1)))};
}

static inline struct lanes lanes_or(struct lanes a, struct lanes b) {
    return (struct lanes){_mm_or_si128(a.all, b.all)};
}

static inline struct lanes lanes_unless(struct lanes a, struct lanes b) {
    return (struct lanes){_mm_andnot_si128(b.all, a.all)};
}

/* A bit for each lane that passed; the lowest is the first byte's. */
static inline uint64_t lanes_bits(struct lanes lanes) {
    return (uint32_t)_mm_movemask_epi8(lanes.all);
}

/* The index of the lowest bit that is set. There must be one. */
static inline size_t lanes_first(uint64_t bits) {
    return (size_t)__builtin_ctzll(bits);
}

#else

struct lanes {
    uint8_t all[LANE_COUNT];
};

static inline struct lanes lanes_within(struct lanes lanes, char low, char high) {
    for (size_t i = 0; i < LANE_COUNT; i++)
        lanes.all[i] = (uint8_t)(lanes.all[i] - low) <= (uint8_t)(high - low) ? UINT8_MAX : 0;
    return lanes;
}

static inline struct lanes lanes_equal(struct lanes lanes, char byte) {
    return lanes_within(lanes, byte, byte);
}

static inline struct lanes lanes_or(struct lanes a, struct lanes b) {
    for (size_t i = 0; i < LANE_COUNT; i++)
        a.all[i] |= b.all[i];
    return a;
}

static inline struct lanes lanes_unless(struct lanes a, struct lanes b) {
    for (size_t i = 0; i < LANE_COUNT; i++)
        a.all[i] &= (uint8_t)~b.all[i];
    return a;
}

static inline uint64_t lanes_bits(struct lanes lanes) {
    uint64_t bits = 0;
    for (size_t i = 0; i < LANE_COUNT; i++)
        bits |= (uint64_t)(lanes.all[i] & 1) << i;
    return bits;
}

static inline size_t lanes_first(uint64_t bits) {
    size_t index = 0;
    while (!(bits >> index & 1))
        index++;
    return index;
}

#endif

static inline struct lanes lanes_load(const void *bytes) {
    struct lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

static inline struct lanes lanes_all(char byte) {
    struct lanes lanes;
    memset(&lanes, byte, sizeof lanes);
    return lanes;
}

#endif
