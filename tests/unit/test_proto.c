#include "common/memory.h"
#include "proto/frame.h"
#include "proto/shard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static MessageReader reader_of(Str bytes) {
    return (MessageReader){.rest = bytes};
}

static void fields_are_plain_msgpack(void **state) {
    (void)state;
    Buffer message = {0};
    message_put_number(&message, 5);
    message_put_number(&message, 300);
    message_put_bytes(&message, STR("hi"));
    assert_true(str_equal(buffer_text(&message), STR("\x05\xcd\x01\x2c\xc4\x02hi")));
    buffer_free(&message);
}

static void numbers_of_every_width_come_back(void **state) {
    (void)state;
    Buffer message = {0};
    for (int bits = 0; bits < 64; bits++) {
        message_put_number(&message, UINT64_MAX >> bits);
    }
    MessageReader reader = reader_of(buffer_text(&message));
    for (int bits = 0; bits < 64; bits++) {
        assert_false(message_finished(&reader));
        assert_int_equal(message_take_number(&reader), UINT64_MAX >> bits);
    }
    assert_true(message_finished(&reader));
    buffer_free(&message);
}

static void fields_of_other_types_are_refused(void **state) {
    (void)state;
    const Str fields[] = {
        STR(""),
        STR("\xff"),
        STR("\xc0"),
        STR("\xc1"),
        STR("\xa1x"),
        STR("\x91\x01"),
        STR("\xcd\x01"),
        STR("\xc4\x05x"),
        STR("\xdd\xff\xff\xff\xff"),
        STR("\xdf\xff\xff\xff\xff"),
        STR("\xc6\xff\xff\xff\xff"),
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        MessageReader as_number = reader_of(fields[i]);
        MessageReader as_bytes = reader_of(fields[i]);
        assert_int_equal(message_take_number(&as_number), 0);
        assert_int_equal(message_take_bytes(&as_bytes).length, 0);
        assert_true(as_number.failed && as_bytes.failed);
    }
}

static void a_failure_sticks(void **state) {
    (void)state;
    MessageReader reader = reader_of(STR("\x07\x07\x01"));
    assert_int_equal(message_take_at_most(&reader, 7), 7);
    assert_int_equal(message_take_at_most(&reader, 6), 0);
    assert_int_equal(message_take_number(&reader), 0);
    assert_false(message_finished(&reader));
}

static bool fits_in_four(Str field) {
    char text[4];
    MessageReader reader = reader_of(field);
    message_take_cstring(&reader, text, sizeof text);
    assert_string_equal(text, reader.failed ? "" : "xyz");
    return !reader.failed;
}

static void a_c_string_must_fit_and_hold_no_nul(void **state) {
    (void)state;
    assert_true(fits_in_four(STR("\xc4\x03xyz")));
    assert_false(fits_in_four(STR("\xc4\x04wxyz")));
    assert_false(fits_in_four(STR("\xc4\x03x\0z")));
}

static void feed(FrameDecoder *decoder, Str bytes) {
    size_t size;
    char *space = frame_decoder_space(decoder, &size);
    assert_true(bytes.length <= size);
    memcpy(space, bytes.data, bytes.length);
    frame_decoder_received(decoder, bytes.length);
}

static void append_numbered_frame(Buffer *stream, uint64_t number) {
    Buffer frame = {0};
    frame_begin(&frame, FRAME_DATA);
    message_put_number(&frame, number);
    message_put_bytes_header(&frame, number * 10);
    frame_end(&frame, number * 10);
    buffer_append(stream, buffer_text(&frame));
    buffer_append_repeated(stream, 'x', number * 10);
    buffer_free(&frame);
}

static uint64_t count_frames(Str stream, size_t piece) {
    FrameDecoder decoder = {0};
    uint64_t count = 0;
    for (size_t at = 0; at < stream.length; at += piece) {
        size_t left = stream.length - at;
        feed(&decoder, (Str){stream.data + at, left < piece ? left : piece});
        Frame frame;
        Error error;
        for (; frame_decoder_next(&decoder, &frame, &error) == FRAME_READY; count++) {
            assert_int_equal(frame.type, FRAME_DATA);
            assert_int_equal(message_take_number(&frame.fields), count);
            assert_int_equal(message_take_bytes(&frame.fields).length, count * 10);
            assert_true(message_finished(&frame.fields));
        }
    }
    assert_false(frame_decoder_is_midway(&decoder));
    frame_decoder_free(&decoder);
    return count;
}

static void frames_arrive_however_the_stream_is_cut(void **state) {
    (void)state;
    enum { FRAMES = 30 };
    Buffer stream = {0};
    for (uint64_t i = 0; i < FRAMES; i++) {
        append_numbered_frame(&stream, i);
    }
    for (size_t piece = 1; piece < 400; piece++) {
        assert_int_equal(count_frames(buffer_text(&stream), piece), FRAMES);
    }
    buffer_free(&stream);
}

static FrameStatus status_of(Str stream) {
    FrameDecoder decoder = {0};
    Frame frame;
    Error error;
    feed(&decoder, stream);
    FrameStatus status = frame_decoder_next(&decoder, &frame, &error);
    assert_true(status != FRAME_INCOMPLETE || frame_decoder_is_midway(&decoder));
    frame_decoder_free(&decoder);
    return status;
}

static void an_oversized_frame_is_refused_by_its_length_alone(void **state) {
    (void)state;
    assert_int_equal(status_of(STR("\0\0\0\x01")), FRAME_INCOMPLETE);
    assert_int_equal(status_of(STR("\x01\0\0\x01")), FRAME_INVALID);
}

static void a_frame_needs_a_known_type(void **state) {
    (void)state;
    assert_int_equal(status_of(STR("\0\0\0\0")), FRAME_INVALID);
    assert_int_equal(status_of(STR("\x01\0\0\0\0")), FRAME_INVALID);
    assert_int_equal(status_of(STR("\x01\0\0\0\x01")), FRAME_READY);
    assert_int_equal(status_of(STR("\x01\0\0\0\x05")), FRAME_READY);
    assert_int_equal(status_of(STR("\x01\0\0\0\x06")), FRAME_INVALID);
}

static const ShardRequest REQUEST = {
    .settings = {.generator_version = 7,
                 .warp_version = "1.10.1",
                 .seed = UINT32_MAX,
                 .devices = DEVICES_BOTH,
                 .backward = true,
                 .size = KERNEL_LARGE,
                 .categories = {.items = {{"math", 3}, {"vector", 1000}}, .count = 2},
                 .shares = {9700, 200, 100}},
    .level = SHARD_MAX_LEVEL,
    .first = 3000000000,
    .least = 10,
    .most = 20,
    .enough_bytes = UINT64_C(1) << 40,
};

static bool survives_sending(const ShardRequest *request, ShardRequest *received) {
    Buffer message = {0};
    shard_request_encode(request, &message);
    for (size_t length = 0; length < message.length; length++) {
        MessageReader cut = reader_of((Str){message.data, length});
        assert_false(shard_request_decode(&cut, received));
    }
    MessageReader reader = reader_of(buffer_text(&message));
    bool survives = shard_request_decode(&reader, received);
    buffer_free(&message);
    return survives;
}

static void a_request_comes_back_whole_or_not_at_all(void **state) {
    (void)state;
    ShardRequest received = {0};
    assert_true(survives_sending(&REQUEST, &received));
    const Settings *settings = &received.settings;
    assert_true(settings->generator_version == 7 && settings->seed == UINT32_MAX);
    assert_true(settings->devices == DEVICES_BOTH && settings->size == KERNEL_LARGE);
    assert_true(settings->backward && settings->categories.count == 2);
    assert_string_equal(settings->warp_version, "1.10.1");
    assert_string_equal(settings->categories.items[1].name, "vector");
    assert_int_equal(settings->categories.items[1].weight, 1000);
    assert_memory_equal(settings->shares, REQUEST.settings.shares, sizeof settings->shares);
    assert_true(received.level == REQUEST.level && received.first == REQUEST.first);
    assert_true(received.least == 10 && received.most == 20);
    assert_int_equal(received.enough_bytes, REQUEST.enough_bytes);
}

static void a_request_out_of_range_is_refused(void **state) {
    (void)state;
    ShardRequest wrong[] = {REQUEST, REQUEST, REQUEST, REQUEST};
    wrong[0].level++;
    wrong[1].least = REQUEST.most + 1;
    wrong[2].settings.categories.items[1].weight++;
    wrong[3].settings.size = KERNEL_MIXED + 1;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        ShardRequest received;
        assert_false(survives_sending(&wrong[i], &received));
    }
}

static const ShardResult RESULT = {
    .tally = {.splits = {{8, 800, UINT64_MAX, 80}, {0}, {2, 200, 5, 20}},
              .categories = {[0] = 7, [SETTINGS_MAX_CATEGORIES - 1] = 3}},
    .stored_hashes = {11, 0, UINT64_MAX},
    .last_record_bytes = 99,
};

static void a_result_comes_back_but_not_with_more_behind_it(void **state) {
    (void)state;
    Buffer message = {0};
    shard_result_encode(&RESULT, &message);
    ShardResult received;
    MessageReader reader = reader_of(buffer_text(&message));
    assert_true(shard_result_decode(&reader, &received));
    assert_memory_equal(&received, &RESULT, sizeof received);
    message_put_number(&message, 0);
    reader = reader_of(buffer_text(&message));
    assert_false(shard_result_decode(&reader, &received));
    buffer_free(&message);
}

static void tallies_add_up_and_digests_wrap(void **state) {
    (void)state;
    Tally sum = RESULT.tally;
    tally_add(&sum, &RESULT.tally);
    SplitTally total = tally_total(&sum);
    assert_memory_equal(&total, (&(SplitTally){20, 2000, 8, 200}), sizeof total);
    assert_true(tally_is_of(&sum, 20));
    sum.categories[1]++;
    assert_false(tally_is_of(&sum, 20) || tally_is_of(&sum, 21));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_plain_msgpack),
        cmocka_unit_test(numbers_of_every_width_come_back),
        cmocka_unit_test(fields_of_other_types_are_refused),
        cmocka_unit_test(a_failure_sticks),
        cmocka_unit_test(a_c_string_must_fit_and_hold_no_nul),
        cmocka_unit_test(frames_arrive_however_the_stream_is_cut),
        cmocka_unit_test(an_oversized_frame_is_refused_by_its_length_alone),
        cmocka_unit_test(a_frame_needs_a_known_type),
        cmocka_unit_test(a_request_comes_back_whole_or_not_at_all),
        cmocka_unit_test(a_request_out_of_range_is_refused),
        cmocka_unit_test(a_result_comes_back_but_not_with_more_behind_it),
        cmocka_unit_test(tallies_add_up_and_digests_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
