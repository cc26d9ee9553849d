/* Whoever sends JSON chooses its keys, and must not be able to make a table slow. */
#include "support/unit.h"

#include "base/table.h"

#include <stdio.h>

enum { KEYS = 2000, CAPACITY = 4096 };

/** Asks an empty table, so that this knows no more of the hash than a sender could. */
static uint32_t usual_hash(const char *key) {
    bl_table table = {0};
    uint32_t hash = 0;
    assert_true(bl_table_put(&table, key, key));
    for (size_t i = 0; i < table.capacity; i++)
        hash |= table.entries[i].hash;
    bl_table_free(&table);
    return hash;
}

static size_t count_probes(const bl_table *table) {
    size_t probes = 0;
    for (size_t i = 0; i < table->capacity; i++)
        probes += table->entries[i].key ? 1 + ((i - table->entries[i].hash) & (table->capacity - 1)) : 0;
    return probes;
}

/** With `places` less than the capacity, every key belongs in the first few entries. */
static bl_table fill(char keys[KEYS][16], uint32_t places) {
    bl_table table = {0};
    for (int count = 0, number = 0; count < KEYS; number++) {
        snprintf(keys[count], sizeof keys[count], "%d", number);
        if (usual_hash(keys[count]) % CAPACITY >= places)
            continue;
        assert_true(bl_table_put(&table, keys[count], keys[count]));
        count++;
    }
    return table;
}

TEST(keys_that_are_made_to_collide_take_few_probes) {
    static char keys[KEYS][16];
    bl_table table = fill(keys, 64);
    assert_int_equal(table.capacity, CAPACITY);
    assert_in_range(count_probes(&table), KEYS, 10 * KEYS);
    for (int i = 0; i < KEYS; i++)
        assert_ptr_equal(bl_table_remove(&table, keys[i]), keys[i]);
    assert_int_equal(table.count, 0);
    bl_table_free(&table);
}

TEST(ordinary_keys_are_walked_in_the_same_order_in_every_run) {
    static char keys[KEYS][16];
    bl_table table = fill(keys, CAPACITY);
    assert_int_equal(table.salt, 0);
    bl_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_that_are_made_to_collide_take_few_probes),
        cmocka_unit_test(ordinary_keys_are_walked_in_the_same_order_in_every_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
