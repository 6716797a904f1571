// Every statement stirs a hash that each invocation keeps, and every condition reads that hash. So
// a statement that runs once too often or too seldom changes the result.
#include "compiler/vtn/random_program.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "util/bits.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::test {
namespace {

constexpr uint32_t kFunctions = 3;
constexpr uint32_t kMultiplier = 0x01000193;
constexpr uint32_t kSelectors = 8;

enum class Kind { stir, save, elect, call, branch, exit_if, select, loop, exit };
enum class Exit { break_out, next_trip, return_value, kill };
// Where a loop tests its counter. With `once`, its back edge is never taken.
enum class Test { header, back_edge, once };

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  Kind kind;
  uint32_t number = 0;  // A constant, a callee or the bits that a condition tests.
  Exit exit = Exit::return_value;
  Test test = Test::header;
  // The arms of a branch; a loop's body and continue construct; the cases of a switch, which fall
  // through unless they exit.
  std::vector<Statements> parts;
  std::array<uint32_t, kSelectors> case_of = {};  // Beyond `parts`, it skips the switch.
};

uint32_t selector_shift(const Statement& statement) { return 8 + statement.number % 20; }
uint32_t condition_mask(const Statement& statement) {
  return statement.number % 11 == 0 ? 0 : (statement.number % 3 + 1) << selector_shift(statement);
}

// Otherwise the kill is alone in its block, unless other statements precede it.
bool stores_before_kill(const Statement& statement) { return statement.number % 2 == 0; }

// Whether the next statement may be unreachable. It errs towards true.
bool may_never_end(const Statement& statement) {
  const auto is_cut = [](const Statements& part) {
    return std::any_of(part.begin(), part.end(), may_never_end);
  };
  if (statement.kind == Kind::branch)
    return is_cut(statement.parts[0]) && is_cut(statement.parts[1]);
  if (statement.kind == Kind::select) return is_cut(statement.parts.back());
  return statement.kind == Kind::exit;
}

class Generator {
 public:
  Generator(Random& random, uint32_t function, bool elects, bool kills)
      : random_(random), function_(function), elects_(elects), kills_(kills) {}

  Statements function() { return block({.depth = 2 + random_.below(4)}, 2 + random_.below(10)); }

 private:
  struct Place {
    uint32_t depth;
    bool can_break = false;
    bool can_continue = false;
    bool can_return = true;
    bool continues_from_switch = true;
  };

  Statements block(Place place, uint32_t most) {
    Statements statements;
    for (uint32_t count = random_.below(most + 1); count > 0; --count) {
      statements.push_back(statement(place));
      // spirv-val misjudges a continue from a switch that nothing reaches.
      if (may_never_end(statements.back())) place.continues_from_switch = false;
    }
    return statements;
  }

  Statements arm(Place place, uint32_t exits_in_four) {
    Statements statements = block(place, 3);
    if (place.can_return && random_.below(4) < exits_in_four) {
      statements.push_back({.kind = Kind::exit, .number = number(), .exit = exit(place)});
    }
    return statements;
  }

  uint32_t number() { return random_.below(1000); }

  Exit exit(Place place) {
    const uint32_t choice = random_.below(7);
    if (kills_ && random_.below(4) == 0) return Exit::kill;
    if (choice < 4 && place.can_break) return Exit::break_out;
    return choice < 6 && place.can_continue ? Exit::next_trip : Exit::return_value;
  }

  Statement statement(Place place) {
    Statement made = {Kind::stir, number()};
    const uint32_t choice = random_.below(place.depth == 0 || --size_ <= 0 ? 6 : 13);
    --place.depth;
    if (choice == 2) made.kind = Kind::save;
    if (choice == 3 && elects_) made.kind = Kind::elect;
    if (choice == 4 && function_ + 1 < kFunctions && random_.below(2)) {
      made = {Kind::call, function_ + 1 + random_.below(kFunctions - function_ - 1)};
    }
    if (choice == 5 && place.can_break) {
      made = {Kind::exit_if, number(),
              place.can_continue && random_.below(2) ? Exit::next_trip : Exit::break_out};
    }
    if (choice >= 6 && choice < 10) {
      made.kind = Kind::branch;
      made.parts = {arm(place, 2), random_.below(2) ? arm(place, 1) : Statements()};
    }
    if (choice == 10 && place.can_return) make_switch(made, place);
    if (choice > 10 && place.can_return) make_loop(made, place);
    return made;
  }

  void make_switch(Statement& made, Place place) {
    made.kind = Kind::select;
    place.can_break = true;
    place.can_continue &= place.continues_from_switch;

    const uint32_t cases = 1 + random_.below(4);
    for (uint32_t i = 0; i < cases; ++i) made.parts.push_back(arm(place, 3));
    for (uint32_t& chosen : made.case_of) chosen = random_.below(cases + 1);
    for (uint32_t i = 0; i < cases; ++i) made.case_of[cases == 1 ? kSelectors - 1 : i] = i;
  }

  void make_loop(Statement& made, Place place) {
    made.kind = Kind::loop;
    made.test = static_cast<Test>(random_.below(3));
    made.parts = {arm({place.depth, true, true, true, place.continues_from_switch}, 1),
                  block({1, false, false, false}, 2)};
  }

  Random& random_;
  uint32_t function_;
  bool elects_;
  bool kills_;
  int size_ = 30;
};

// Runs all lanes in step, and brings them together at the end of each statement.
class Evaluator {
 public:
  using Mask = uint32_t;
  using Lanes = std::array<uint32_t, kLanes>;

  Evaluator(const std::vector<Statements>& functions, Words hashes)
      : functions_(functions), input_(hashes), hashes_(std::move(hashes)) {}

  Words run() {
    Lanes saved = {};
    call(0, saved, ~Mask{0});
    return hashes_;
  }

 private:
  struct Frame {
    Lanes& saved;  // The caller's, through a pointer parameter.
    Lanes result = {};
    Mask broken = 0;
    Mask continued = 0;
  };

  void stir(unsigned lane, uint32_t value) {
    hashes_[lane] = (hashes_[lane] + value) * kMultiplier;
  }

  void call(uint32_t function, Lanes& saved, Mask active) {
    Frame frame{saved};
    run(functions_[function], frame, active);
    for_each_bit(active & ~killed_, [&](unsigned lane) { stir(lane, frame.result[lane]); });
  }

  Mask where_true(const Statement& statement, Mask active) {
    Mask taken = 0;
    for_each_bit(active, [&](unsigned lane) {
      if ((hashes_[lane] & condition_mask(statement)) == 0) taken |= 1U << lane;
    });
    return taken;
  }

  Mask run(const Statements& statements, Frame& frame, Mask active) {
    for (const Statement& statement : statements) {
      if (active) active = run(statement, frame, active);
    }
    return active;
  }

  void leave(const Statement& statement, Frame& frame, Mask lanes) {
    if (statement.exit == Exit::break_out) frame.broken |= lanes;
    if (statement.exit == Exit::next_trip) frame.continued |= lanes;
    if (statement.exit == Exit::kill) killed_ |= lanes;
    if (statement.exit == Exit::kill && !stores_before_kill(statement)) {
      for_each_bit(lanes, [&](unsigned lane) { hashes_[lane] = input_[lane]; });
    }
    if (statement.exit == Exit::return_value) {
      for_each_bit(lanes, [&](unsigned lane) { frame.result[lane] = statement.number; });
    }
  }

  // Returns the lanes that go on to the next statement.
  Mask run(const Statement& statement, Frame& frame, Mask active) {
    const Mask taken = where_true(statement, active);
    switch (statement.kind) {
      case Kind::stir:
        for_each_bit(active, [&](unsigned i) { stir(i, frame.saved[i] + statement.number); });
        return active;
      case Kind::save:
        for_each_bit(active, [&](unsigned i) { frame.saved[i] = hashes_[i]; });
        return active;
      case Kind::elect:
        for_each_bit(active, [&](unsigned i) { stir(i, (active & low_mask(i)) == 0); });
        return active;
      case Kind::call:
        call(statement.number, frame.saved, active);
        return active & ~killed_;
      case Kind::branch:
        return run(statement.parts[0], frame, taken) |
               run(statement.parts[1], frame, active & ~taken);
      case Kind::exit_if:
        leave(statement, frame, taken);
        return active & ~taken;
      case Kind::exit:
        leave(statement, frame, active);
        return 0;
      case Kind::select:
        return run_switch(statement, frame, active);
      default:
        return run_loop(statement, frame, active);
    }
  }

  Mask run_switch(const Statement& statement, Frame& frame, Mask active) {
    std::vector<Mask> entering(statement.parts.size() + 1);
    for_each_bit(active, [&](unsigned lane) {
      const uint32_t selector = (hashes_[lane] >> selector_shift(statement)) % kSelectors;
      entering[statement.case_of[selector]] |= 1U << lane;
    });
    const Mask outer = std::exchange(frame.broken, 0);
    Mask falling = 0;
    for (size_t i = 0; i < statement.parts.size(); ++i) {
      falling = run(statement.parts[i], frame, falling | entering[i]);
    }
    return falling | entering.back() | std::exchange(frame.broken, outer);
  }

  Mask run_loop(const Statement& statement, Frame& frame, Mask active) {
    Lanes trips = {};
    for_each_bit(active, [&](unsigned i) { trips[i] = hashes_[i] >> 30; });
    const Mask outer_broken = std::exchange(frame.broken, 0);
    const Mask outer_continued = std::exchange(frame.continued, 0);
    const auto count_down = [&] {
      for_each_bit(active, [&](unsigned i) { frame.broken |= Mask{trips[i]-- == 0} << i; });
      active &= ~frame.broken;
    };
    while (active) {
      if (statement.test == Test::header) count_down();
      active = run(statement.parts[0], frame, active);
      active = run(statement.parts[1], frame, active | std::exchange(frame.continued, 0));
      if (statement.test == Test::back_edge) count_down();
      if (statement.test == Test::once) frame.broken |= std::exchange(active, 0);
    }
    frame.continued = outer_continued;
    return std::exchange(frame.broken, outer_broken);
  }

  const std::vector<Statements>& functions_;
  Words input_;
  Words hashes_;
  Mask killed_ = 0;
};

// Writes SPIR-V much as glslang does, with variables and without phis.
class Writer {
 public:
  std::string write(const std::vector<Statements>& functions, bool is_fragment) {
    std::string bodies;
    for (uint32_t i = 0; i < kFunctions; ++i) bodies += function(i, functions[i]);
    code_ = "%first = OpLoad %uint %out\nOpStore %hash %first\n";
    saved_ = "%saved";
    stir(value("OpFunctionCall %uint %f0 %saved"));
    append(code_, "OpStore %out {}\nOpReturn\n", hash());
    std::string text = ";; declarations\n%helper = OpTypeFunction %uint %function_uint\n";
    text +=
        "%private_uint = OpTypePointer Private %uint\n%hash = OpVariable %private_uint Private\n";
    for (const uint32_t number : constants_) append(text, "%c{0} = OpConstant %uint {0}\n", number);
    text += ";; variables\n%saved = OpVariable %function_uint Function %u0\n";
    if (is_fragment)
      text +=
          ";; imports\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main \"main\" "
          "%index_variable\n";
    return in_frame(text + ";; main\n" + code_ + ";; functions\n" + bodies);
  }

 private:
  struct Targets {
    std::string on_break;
    std::string on_continue;
  };

  std::string fresh() { return "%v" + std::to_string(++ids_); }
  std::string constant(uint32_t number) {
    return "%c" + std::to_string(*constants_.insert(number).first);
  }
  void label(const std::string& name) { code_ += name + " = OpLabel\n"; }
  void jump(const std::string& name) { code_ += "OpBranch " + name + "\n"; }

  std::string value(const std::string& operation) {
    std::string id = fresh();
    code_ += id + " = " + operation + "\n";
    return id;
  }

  std::string with(const std::string& operation, const std::string& a, uint32_t b) {
    return value(operation + " " + a + " " + constant(b));
  }

  std::string hash() { return value("OpLoad %uint %hash"); }

  void stir(const std::string& addend) {
    const std::string sum = value("OpIAdd %uint " + addend + " " + hash());
    const std::string product = with("OpIMul %uint", sum, kMultiplier);
    code_ += "OpStore %hash " + product + "\n";
  }

  std::string condition(const Statement& statement) {
    const uint32_t mask = condition_mask(statement);
    return mask ? with("OpIEqual %bool", with("OpBitwiseAnd %uint", hash(), mask), 0) : "%true";
  }

  std::string function(uint32_t index, const Statements& statements) {
    code_ = variables_ = "";
    saved_ = fresh();
    if (write(statements, {})) code_ += "OpReturnValue %u0\n";
    return fmt::format(
        "%f{} = OpFunction %uint None %helper\n{} = OpFunctionParameter %function_uint\n"
        "{} = OpLabel\n{}{}OpFunctionEnd\n",
        index, saved_, fresh(), variables_, code_);
  }

  // Returns whether the last block is still open.
  bool write(const Statements& statements, const Targets& targets) {
    for (const Statement& statement : statements) write(statement, targets);
    return statements.empty() || statements.back().kind != Kind::exit;
  }

  void write(const Statement& statement, const Targets& targets) {
    const std::string& exit =
        statement.exit == Exit::break_out ? targets.on_break : targets.on_continue;
    switch (statement.kind) {
      case Kind::stir:
        return stir(with("OpIAdd %uint", value("OpLoad %uint " + saved_), statement.number));
      case Kind::save:
        return append(code_, "OpStore {} {}\n", saved_, hash());
      case Kind::elect:
        return stir(
            value("OpSelect %uint " + value("OpGroupNonUniformElect %bool %u3") + " %u1 %u0"));
      case Kind::call:
        return stir(value(fmt::format("OpFunctionCall %uint %f{} {}", statement.number, saved_)));
      case Kind::branch:
        return write_branch(statement, targets);
      case Kind::exit_if: {
        const std::string rest = fresh();
        append(code_, "OpBranchConditional {} {} {}\n", condition(statement), exit, rest);
        return label(rest);
      }
      case Kind::exit:
        if (statement.exit == Exit::kill) return write_kill(statement);
        if (statement.exit != Exit::return_value) return jump(exit);
        return append(code_, "OpReturnValue {}\n", constant(statement.number));
      case Kind::select:
        return write_switch(statement, targets);
      default:
        return write_loop(statement);
    }
  }

  void write_kill(const Statement& statement) {
    if (stores_before_kill(statement)) {
      const std::string out =
          value("OpAccessChain %buffer_uint %data %u0 " + value("OpLoad %uint %index_variable"));
      append(code_, "OpStore {} {}\n", out, hash());
    }
    code_ += "OpKill\n";
  }

  void write_branch(const Statement& statement, const Targets& targets) {
    const std::string merge = fresh();
    const std::array arms = {fresh(), statement.parts[1].empty() ? merge : fresh()};
    append(code_, "OpSelectionMerge {} None\nOpBranchConditional {} {} {}\n", merge,
           condition(statement), arms[0], arms[1]);
    for (const uint32_t i : {statement.number % 2, 1 - statement.number % 2}) {
      if (arms[i] == merge) continue;
      label(arms[i]);
      if (write(statement.parts[i], targets)) jump(merge);
    }
    label(merge);
  }

  // The last selector is the default.
  void write_switch(const Statement& statement, Targets targets) {
    std::vector<std::string> labels;
    for (size_t i = 0; i <= statement.parts.size(); ++i) labels.push_back(fresh());
    targets.on_break = labels.back();
    const std::string shifted =
        with("OpShiftRightLogical %uint", hash(), selector_shift(statement));
    append(code_, "OpSelectionMerge {} None\nOpSwitch {} {}", labels.back(),
           with("OpUMod %uint", shifted, kSelectors), labels[statement.case_of.back()]);
    for (uint32_t part = 0; part < labels.size(); ++part) {
      for (uint32_t selector = 0; selector + 1 < kSelectors; ++selector) {
        if (statement.case_of[selector] == part) append(code_, " {} {}", selector, labels[part]);
      }
    }
    code_ += "\n";
    for (size_t i = 0; i < statement.parts.size(); ++i) {
      label(labels[i]);
      if (write(statement.parts[i], targets)) jump(labels[i + 1]);
    }
    label(labels.back());
  }

  std::string count_down(const std::string& counter) {
    const std::string left = value("OpLoad %uint " + counter);
    append(code_, "OpStore {} {}\n", counter, with("OpISub %uint", left, 1));
    return with("OpINotEqual %bool", left, 0);
  }

  void write_loop(const Statement& statement) {
    const auto [counter, header, body, next, merge] =
        std::array{fresh(), fresh(), fresh(), fresh(), fresh()};
    variables_ += counter + " = OpVariable %function_uint Function\n";
    append(code_, "OpStore {} {}\n", counter, with("OpShiftRightLogical %uint", hash(), 30));
    jump(header);
    label(header);
    const std::string enters = statement.test == Test::header ? count_down(counter) : "%true";
    append(code_, "OpLoopMerge {0} {1} None\nOpBranchConditional {2} {3} {0}\n", merge, next,
           enters, body);
    label(body);
    if (write(statement.parts[0], {merge, next})) jump(next);
    label(next);
    write(statement.parts[1], {});
    if (statement.test == Test::header) {
      jump(header);
    } else {
      const std::string repeats = statement.test == Test::once ? "%false" : count_down(counter);
      append(code_, "OpBranchConditional {} {} {}\n", repeats, header, merge);
    }
    label(merge);
  }

  std::set<uint32_t> constants_;
  std::string variables_;
  std::string code_;
  std::string saved_;
  uint32_t ids_ = 0;
};

}  // namespace

uint64_t seed_count(uint64_t usual) {
  const char* setting = std::getenv("SCORIA_TEST_SEEDS");
  return setting ? parse_unsigned(setting).value_or(usual) : usual;
}

RandomProgram make_random_program(uint64_t seed, bool elects, bool kills) {
  Random random(seed);
  std::vector<Statements> functions;
  for (uint32_t i = 0; i < kFunctions; ++i)
    functions.push_back(Generator(random, i, elects, kills).function());
  Words input(kLanes);
  for (uint32_t& word : input) word = low_word(random.next());
  return {Writer().write(functions, kills), input, Evaluator(functions, input).run()};
}

}  // namespace scoria::test
