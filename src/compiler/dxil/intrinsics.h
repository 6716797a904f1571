// The DXIL operations that Scoria emits, each declared once.
//
// To LLVM an operation is a call of dx.op.FAMILY.OVERLOAD whose first argument is its number. A
// signature has a letter for the result, a colon, and a letter for each further argument:
//
//     v  void      b  i1      c  i8       i  i32       f  float      o  the overload
//     h  a handle             r  four of the overload, and a status
//     u  a row of a constant buffer       d  dimensions              q  four words
//     s  the words of a double            n  a binding               p  a resource's properties
#pragma once

#include <array>

#include "compiler/dxil/llvm/module.h"

namespace scoria::dxil {

struct Intrinsic {
  uint8_t number;
  std::string_view name;
  std::string_view family;
  std::string_view signature;
  Attributes attributes = Attributes::read_none;

  bool is_wave_op() const { return family.starts_with("wave"); }
};

namespace dx {

constexpr Attributes kReads = Attributes::read_only;
constexpr Attributes kWrites = Attributes::writes;

// clang-format off
inline constexpr Intrinsic
    kFAbs =            {6, "FAbs", "unary", "o:o"},
    kSaturate =        {7, "Saturate", "unary", "o:o"},
    kCos =             {12, "Cos", "unary", "o:o"},
    kSin =             {13, "Sin", "unary", "o:o"},
    kExp =             {21, "Exp", "unary", "o:o"},
    kFrc =             {22, "Frc", "unary", "o:o"},
    kLog =             {23, "Log", "unary", "o:o"},
    kSqrt =            {24, "Sqrt", "unary", "o:o"},
    kRsqrt =           {25, "Rsqrt", "unary", "o:o"},
    kRoundEven =       {26, "Round_ne", "unary", "o:o"},
    kRoundDown =       {27, "Round_ni", "unary", "o:o"},
    kRoundUp =         {28, "Round_pi", "unary", "o:o"},
    kRoundToZero =     {29, "Round_z", "unary", "o:o"},
    kBfrev =           {30, "Bfrev", "unary", "o:o"},
    kCountbits =       {31, "Countbits", "unaryBits", "i:o"},
    kFirstbitLo =      {32, "FirstbitLo", "unaryBits", "i:o"},
    kFirstbitHi =      {33, "FirstbitHi", "unaryBits", "i:o"},
    kFirstbitSHi =     {34, "FirstbitSHi", "unaryBits", "i:o"},
    kFMax =            {35, "FMax", "binary", "o:oo"},
    kFMin =            {36, "FMin", "binary", "o:oo"},
    kIMax =            {37, "IMax", "binary", "o:oo"},
    kIMin =            {38, "IMin", "binary", "o:oo"},
    kUMax =            {39, "UMax", "binary", "o:oo"},
    kUMin =            {40, "UMin", "binary", "o:oo"},
    kFMad =            {46, "FMad", "tertiary", "o:ooo"},
    kFma =             {47, "Fma", "tertiary", "o:ooo"},
    kIbfe =            {51, "Ibfe", "tertiary", "o:ooo"},
    kUbfe =            {52, "Ubfe", "tertiary", "o:ooo"},
    kCreateHandle =    {57, "CreateHandle", "createHandle", "h:ciib", kReads},
    kLoadRow =         {59, "CBufferLoadLegacy", "cbufferLoadLegacy", "u:hi", kReads},
    kSampleLevel =     {62, "SampleLevel", "sampleLevel", "r:hhffffiiif", kReads},
    kSampleGrad =      {63, "SampleGrad", "sampleGrad", "r:hhffffiiifffffff", kReads},
    kSampleCmpZero =   {65, "SampleCmpLevelZero", "sampleCmpLevelZero", "r:hhffffiiif", kReads},
    kTextureLoad =     {66, "TextureLoad", "textureLoad", "r:hiiiiiii", kReads},
    kTextureStore =    {67, "TextureStore", "textureStore", "v:hiiiooooc", kWrites},
    kBufferLoad =      {68, "BufferLoad", "bufferLoad", "r:hii", kReads},
    kBufferStore =     {69, "BufferStore", "bufferStore", "v:hiiooooc", kWrites},
    kGetDimensions =   {72, "GetDimensions", "getDimensions", "d:hi", kReads},
    kGather =          {73, "TextureGather", "textureGather", "r:hhffffiii", kReads},
    kGatherCmp =       {74, "TextureGatherCmp", "textureGatherCmp", "r:hhffffiiif", kReads},
    kAtomic =          {78, "AtomicBinOp", "atomicBinOp", "o:hiiiio", kWrites},
    kCompareExchange = {79, "AtomicCompareExchange", "atomicCompareExchange", "o:hiiioo", kWrites},
    kBarrier =         {80, "Barrier", "barrier", "v:i", Attributes::no_duplicate},
    kGroupId =         {94, "GroupId", "groupId", "o:i"},
    kThreadIdInGroup = {95, "ThreadIdInGroup", "threadIdInGroup", "o:i"},
    kMakeDouble =      {101, "MakeDouble", "makeDouble", "o:ii"},
    kSplitDouble =     {102, "SplitDouble", "splitDouble", "s:o"},
    kIsFirstLane =     {110, "WaveIsFirstLane", "waveIsFirstLane", "b:", kWrites},
    kLaneIndex =       {111, "WaveGetLaneIndex", "waveGetLaneIndex", "i:", kReads},
    kLaneCount =       {112, "WaveGetLaneCount", "waveGetLaneCount", "i:"},
    kAnyTrue =         {113, "WaveAnyTrue", "waveAnyTrue", "b:b", kWrites},
    kBallot =          {116, "WaveActiveBallot", "waveActiveBallot", "q:b", kWrites},
    kReadLaneAt =      {117, "WaveReadLaneAt", "waveReadLaneAt", "o:oi", kWrites},
    kReadLaneFirst =   {118, "WaveReadLaneFirst", "waveReadLaneFirst", "o:o", kWrites},
    kWaveOp =          {119, "WaveActiveOp", "waveActiveOp", "o:occ", kWrites},
    kWaveBit =         {120, "WaveActiveBit", "waveActiveBit", "o:oc", kWrites},
    kWavePrefixOp =    {121, "WavePrefixOp", "wavePrefixOp", "o:occ", kWrites},
    kF32ToF16 =        {130, "LegacyF32ToF16", "legacyF32ToF16", "i:f"},
    kF16ToF32 =        {131, "LegacyF16ToF32", "legacyF16ToF32", "f:i"},
    kRawLoad =         {139, "RawBufferLoad", "rawBufferLoad", "r:hiici", kReads},
    kRawStore =        {140, "RawBufferStore", "rawBufferStore", "v:hiiooooci", kWrites},
    kDot4AddI8 =       {163, "Dot4AddI8Packed", "dot4AddPacked", "o:oii"},
    kDot4AddU8 =       {164, "Dot4AddU8Packed", "dot4AddPacked", "o:oii"},
    kAnnotateHandle =  {216, "AnnotateHandle", "annotateHandle", "h:hp"},
    kHandleOfBinding = {217, "CreateHandleFromBinding", "createHandleFromBinding", "h:nib"};
// clang-format on

}  // namespace dx

// Calls operations, and declares each function at its first use.
class Intrinsics {
 public:
  explicit Intrinsics(Module& module) : module_(module) {}

  // `overload` is kVoid for an operation that has none. An argument that is kNoValue becomes undef.
  Instruction& call(const Intrinsic& intrinsic, Type overload, std::span<const Value> arguments);
  Type type_of(char letter, Type overload = kVoid);

 private:
  Value declare(const Intrinsic& intrinsic, Type overload);

  Module& module_;
  std::array<std::array<Value, kScalarTypes>, UINT8_MAX + 1> functions_ = {};
};

}  // namespace scoria::dxil
