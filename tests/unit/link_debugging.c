/* What the link answers to editors, with no network: messages go straight in, and its outbox is read. */
#include "base/maths.h"
#include "link/link.h"
#include "link/network/shared.h"
#include "support/allocator.h"
#include "support/unit.h"
#include "wire/frame.h"
#include "json/writer.h"

#include <math.h>

#define DEMO "examples/demo/project"

static bl_character *start_hero(bl_link *link) {
    link->connection = 1;
    return bl_character_create(link, &(bl_character_options){.id = "hero", .graph = "fighter"});
}

static void hear(bl_link *link, const char *text) {
    bl_arena arena = {.allocator = link->options.allocator};
    bl_json json = {.arena = &arena};
    bl_message message;
    text = quoted(text);
    bl_link_gather(link);
    if (!bl_message_read(&json, text, strlen(text), &message))
        bl_link_hear(link, &message, &json);
    bl_arena_free(&arena);
}

static void debug_a_game(bl_link *link, bl_character *hero) {
    static const char *const messages[] = {
        "{'type':'debugger.attached','game':'g','instance':'hero','pose':true}",
        "{'type':'history.wanted','instance':'hero','editor':'e','pose':true}",
        "{'type':'control','game':'g','instance':'hero','action':'breakWhen','name':'speed > 9'}",
        "{'type':'why-not','game':'g','instance':'hero'}",
        "{'type':'record','game':'g','instance':'hero'}",
        "{'type':'script','game':'g','text':'hero.weapon = \\'sword\\''}",
        "{'type':'debugger.detached','game':'g','instance':'hero'}",
    };
    EACH (message, messages) {
        bl_character_update(hero, 0.1);
        hear(link, *message);
    }
}

TEST(any_allocation_of_a_debugger_may_fail) {
    allocations counts = {0};
    bl_link *link =
        bl_link_create(&(bl_link_options){.folder = DEMO, .history = 1, .allocator = counting_allocator(&counts)});
    int failures = 0;
    do {
        counts.failing = counts.made + ++failures;
        bl_character *hero = start_hero(link);
        if (hero)
            debug_a_game(link, hero);
        bl_character_destroy(hero);
        for (bl_queued sent = {0}; !link->outbox.failed && bl_queue_next(&link->outbox, &sent);) {
            bl_arena arena = {0};
            assert_true(sent.is_binary ||
                        !bl_message_read(&(bl_json){.arena = &arena}, sent.bytes, sent.size, &(bl_message){0}));
            bl_arena_free(&arena);
        }
        bl_buffer_free(&link->outbox);
        bl_buffer_clear(&link->outbox);
    } while (counts.made >= counts.failing);
    assert_true(failures > 20);
    bl_link_destroy(link);
    assert_int_equal(counts.live, 0);
}

enum { FIGHTERS = 2, SWINGS = 200 };

static void swing_again_and_again(void *character) {
    for (int step = 0; step < SWINGS * 20; step++) {
        bl_animator_set(bl_character_animator(character), "attack", step % 20 == 0);
        bl_character_update(character, 0.1);
    }
}

TEST(characters_on_different_threads_switch_postures_and_editors_hear_of_each) {
    bl_link *link = bl_link_create(&(bl_link_options){.folder = DEMO});
    bl_character *fighters[FIGHTERS];
    bl_thread threads[FIGHTERS];
    for (int i = 0; i < FIGHTERS; i++) {
        fighters[i] = bl_character_create(link, &(bl_character_options){.id = text_of("%d", i), .graph = "fighter"});
        assert_true(bl_equipment_equip(bl_character_equipment(fighters[i]), BL_SLOT_RIGHT_HAND, "sword", "ready"));
    }
    link->connection = 1;
    for (int i = 0; i < FIGHTERS; i++)
        assert_true(bl_thread_start(&threads[i], swing_again_and_again, fighters[i]));
    for (int i = 0; i < FIGHTERS; i++)
        bl_thread_join(&threads[i]);
    assert_int_equal(link->outbox.size, 0);

    /* What the game does next, with no poll between, must not overtake those switches or lose them. */
    bl_equipment_unequip(bl_character_equipment(fighters[0]), BL_SLOT_RIGHT_HAND);
    bl_character_destroy(fighters[1]);
    bl_link_gather(link);
    int heard[FIGHTERS] = {0};
    for (bl_queued sent = {0}; bl_queue_next(&link->outbox, &sent);) {
        bl_message message;
        assert_null(bl_message_read(&(bl_json){.arena = scratch()}, sent.bytes, sent.size, &message));
        int who = message.instance[0] - '0', index = heard[who]++;
        bool is_removal = who == 1 && index == SWINGS * 4;
        assert_int_equal(message.type, is_removal  ? BL_MESSAGE_INSTANCE_REMOVED
                                       : index % 2 ? BL_MESSAGE_WEAPON_ATTACHED
                                                   : BL_MESSAGE_WEAPON_DETACHED);
    }
    for (int i = 0; i < FIGHTERS; i++)
        assert_int_equal(heard[i], SWINGS * 4 + 1);
    bl_link_destroy(link);
}

static void add_to_log(void *log, const char *message) {
    *(const char **)log = text_of("%s%s;", *(const char **)log, message);
}

TEST(notes_that_come_between_two_polls_are_all_logged) {
    const char *log = "";
    bl_link *link = bl_link_create(&(bl_link_options){.on_log = add_to_log, .context = &log});
    bl_network network = {0};
    bl_monitor_start(&network.monitor);
    link->network = &network;
    for (int i = 0; i < 3; i++)
        bl_network_note(&network, "%s", i ? "again" : "first");
    bl_link_poll(link);
    assert_string_equal(log, "first;again;");
    log = "";
    for (int i = 0; i < 20; i++)
        bl_network_note(&network, "%d", i);
    bl_link_poll(link);
    bl_link_poll(link);
    assert_string_equal(log, "0;1;2;19;");
    link->network = NULL;
    bl_monitor_end(&network.monitor);
    bl_link_destroy(link);
}

static void assert_same_frame(const bl_frame *read, const bl_frame *frame) {
    assert_true(read->step == frame->step && read->time == frame->time);
    for (int i = 0; i < frame->input_count; i++)
        assert_true((float)read->values[i] == (float)frame->values[i]);
    assert_int_equal(read->active_count, frame->active_count);
    for (int i = 0; i < frame->active_count; i++) {
        const bl_active_node *a = &read->active[i], *b = &frame->active[i];
        assert_string_equal(a->path, b->path);
        assert_string_equal(a->layer ? a->layer : "", b->layer ? b->layer : "");
        assert_true(fabs(a->weight - b->weight) < 1e-6 && fabs(a->phase - b->phase) < 1e-6);
        assert_int_equal(a->clip_count, b->clip_count);
        for (int k = 0; k < b->clip_count; k++)
            assert_true(bl_text_equal(a->clips[k].slot, b->clips[k].slot) &&
                        fabs(a->clips[k].weight - b->clips[k].weight) < 1e-6);
    }
    assert_int_equal(read->event_count, frame->event_count);
    for (int i = 0; i < frame->event_count; i++)
        assert_string_equal(read->events[i].name, frame->events[i].name);
}

/** Whatever is accepted must also be fit to pass on. */
static void damage(bl_buffer *bytes, const bl_layout *layout, uint64_t *random) {
    bl_arena arena = {0};
    bl_buffer text = {.limit = 1 << 20};
    bl_packed_frame packed;
    bytes->bytes[(size_t)(bl_random(random) * 60) % bytes->size] = (char)(int)(bl_random(random) * 256);
    if (!bl_frame_open(&packed, bytes->bytes, bytes->size) && !bl_frame_unpack(&packed, layout, &arena)) {
        bl_write_object(&text, NULL);
        bl_frame_spell(&text, &packed, true);
        bl_write_object_end(&text);
        assert_true(text.full || bl_json_read(&(bl_json){.arena = &arena}, text.bytes, text.size, 0));
    }
    bl_buffer_free(&text);
    bl_arena_free(&arena);
}

TEST(frames_come_back_as_they_were_and_damaged_ones_do_no_harm) {
    bl_link *link = bl_link_create(&(bl_link_options){.folder = DEMO});
    bl_animator *animator = bl_character_animator(start_hero(link));
    bl_arena arena = {0};
    bl_buffer text = {0}, bytes = {0};
    bl_json json = {.arena = &arena};
    bl_layout layout;
    bl_write_object(&text, NULL);
    bl_layout_write(&text, bl_animator_graph(animator));
    bl_write_object_end(&text);
    assert_true(bl_json_read(&json, text.bytes, text.size, 0));
    assert_true(bl_read_object(&(bl_reader){.json = &json}, json.root, &bl_layout_shape, &layout));
    uint64_t random = 1;
    for (int step = 0; step < 2000; step++) {
        bl_animator_set_at(animator, (int)(bl_random(&random) * layout.input_count),
                           floor(bl_random(&random) * 3) * 0.7);
        bl_animator_update(animator, 0.05);
        bl_buffer_clear(&bytes);
        bl_frame_pack(&bytes, animator, 300, step % 10 ? 0 : BL_FRAME_HAS_POSE);
        bl_packed_frame packed;
        assert_null(bl_frame_open(&packed, bytes.bytes, bytes.size));
        assert_null(bl_frame_unpack(&packed, &layout, &arena));
        assert_same_frame(&packed.frame, bl_animator_frame(animator));
        damage(&bytes, &layout, &random);
    }
    bl_buffer_free(&text);
    bl_buffer_free(&bytes);
    bl_arena_free(&arena);
    bl_link_destroy(link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_of_a_debugger_may_fail),
        cmocka_unit_test(characters_on_different_threads_switch_postures_and_editors_hear_of_each),
        cmocka_unit_test(notes_that_come_between_two_polls_are_all_logged),
        cmocka_unit_test(frames_come_back_as_they_were_and_damaged_ones_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
