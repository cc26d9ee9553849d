/* What a link sends to editors: weapon changes from many threads, and frames. link_story.c has the rest. */
#include "base/maths.h"
#include "hosts/platform.h"
#include "link/link.h"
#include "support/memory_host.h"
#include "support/projects.h"
#include "wire/frame.h"
#include "json/writer.h"

#include <math.h>

#define DEMO "examples/demo/project"

static bl_link *join_demo(memory_host *host) {
    bl_host hooks = memory_host_hooks(host);
    memory_host_add_demo(host);
    bl_link *link = bl_link_create_with_host(&(bl_link_options){"demo"}, &hooks);
    memory_host_run(host, link, 20);
    return link;
}

static bl_character *start_hero(bl_link *link) {
    return bl_character_create(link, &(bl_character_options){.id = "hero", .graph = "fighter"});
}

enum { FIGHTERS = 2, SWINGS = 200 };

static void swing_again_and_again(void *character) {
    for (int step = 0; step < SWINGS * 20; step++) {
        bl_animator_set(bl_character_animator(character), "attack", step % 20 == 0);
        bl_character_update(character, 0.1);
    }
}

TEST(characters_on_different_threads_switch_postures_and_editors_hear_of_each) {
    memory_host host = {0};
    bl_link *link = join_demo(&host);
    bl_character *fighters[FIGHTERS];
    bl_thread threads[FIGHTERS];
    for (int i = 0; i < FIGHTERS; i++) {
        fighters[i] = bl_character_create(link, &(bl_character_options){.id = text_of("%d", i), .graph = "fighter"});
        assert_true(bl_equipment_equip(bl_character_equipment(fighters[i]), BL_SLOT_RIGHT_HAND, "sword", "ready"));
    }
    bl_link_poll(link);
    bl_buffer_clear(&host.sent);
    for (int i = 0; i < FIGHTERS; i++)
        assert_true(bl_thread_start(&threads[i], swing_again_and_again, fighters[i]));
    for (int i = 0; i < FIGHTERS; i++)
        bl_thread_join(&threads[i]);

    /* What the game does next, with no poll between, must not overtake those switches or lose them. */
    bl_equipment_unequip(bl_character_equipment(fighters[0]), BL_SLOT_RIGHT_HAND);
    bl_character_destroy(fighters[1]);
    bl_link_poll(link);
    int heard[FIGHTERS] = {0};
    for (bl_queued sent = {0}; bl_queue_next(&host.sent, &sent);) {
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
    memory_host_free(&host);
}

TEST(a_recording_has_the_weapons_that_were_held) {
    memory_host host = {0};
    bl_link *link = join_demo(&host);
    bl_character *hero = start_hero(link);
    bl_equipment *equipment = bl_character_equipment(hero);
    assert_true(bl_equipment_equip(equipment, BL_SLOT_BACK, "sword", "ready"));
    /* Enough changes that the character no longer remembers the one above. */
    for (int step = 0; step < 60; step++) {
        if (step % 2)
            bl_equipment_unequip(equipment, BL_SLOT_RIGHT_HAND);
        else
            assert_true(bl_equipment_equip(equipment, BL_SLOT_RIGHT_HAND, "sword", "ready"));
        bl_character_update(hero, 0.01);
    }
    bl_buffer out = {0};
    bl_character_write_recording(hero, (bl_step_range){56, 58}, NULL, &out);
    const bl_json_value *weapons =
        value_at(ask_with(read_file("a.recording", take_text(&out)), "frames", "").json, "/weapons");
    assert_string_equal(column(weapons, "/step"), "56 56 57 58");
    assert_string_equal(column(weapons, "/slot"), "back rightHand rightHand rightHand");
    assert_string_equal(column(weapons, "/posture"), "ready ready - ready");
    bl_link_destroy(link);
    memory_host_free(&host);
}

TEST(long_histories_come_in_slices_and_live_frames_follow_on) {
    memory_host host = {0};
    bl_link *link = join_demo(&host);
    bl_character *hero = start_hero(link);
    for (int step = 0; step < 1000; step++)
        bl_character_update(hero, 0.01);
    memory_host_tell(&host, "{'type':'debugger.attached','game':'g','instance':'hero'}");
    memory_host_tell(&host, "{'type':'history.wanted','instance':'hero','editor':'e','pose':true}");
    int polls = 0, frames = 0;
    for (bl_link_poll(link); link->telling; bl_link_poll(link), polls++)
        bl_character_update(hero, 0.01);
    assert_true(polls > 1);
    for (bl_queued sent = {0}; bl_queue_next(&host.sent, &sent);) {
        bl_packed_frame frame;
        if (!sent.is_binary)
            continue;
        assert_null(bl_frame_open(&frame, sent.bytes, sent.size));
        assert_int_equal(!!(frame.flags & BL_FRAME_IS_PAST), frames++ < 1000);
    }
    assert_int_equal(frames, 1000 + polls);

    /* A character may go while its history is being told. */
    memory_host_tell(&host, "{'type':'history.wanted','instance':'hero','editor':'e','pose':true}");
    bl_link_poll(link);
    bl_character_destroy(hero);
    assert_null(link->telling);
    bl_link_destroy(link);
    memory_host_free(&host);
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
        cmocka_unit_test(long_histories_come_in_slices_and_live_frames_follow_on),
        cmocka_unit_test(a_recording_has_the_weapons_that_were_held),
        cmocka_unit_test(characters_on_different_threads_switch_postures_and_editors_hear_of_each),
        cmocka_unit_test(frames_come_back_as_they_were_and_damaged_ones_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
