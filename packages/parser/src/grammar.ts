// Generated from grammar/model.ne by grammar/generate.ts. Do not edit.
import * as build from "./build.ts";
import { expandRules } from "./short-rules.ts";

export default {
  ParserStart: "Statement",
  ParserRules: expandRules([
    ["a0 'start bh"], // Statement$ebnf$1$subexpression$1
    ["a1 a0", build.first], // Statement$ebnf$1
    ["a1", build.empty], // Statement$ebnf$1
    ["Statement bs '= bh a1 bv", build.definition], // Statement
    ["Statement bh '~ bp ag bv", build.distributed], // Statement
    ["a3 'loglik"], // Statement$subexpression$1
    ["a3 'logprior"], // Statement$subexpression$1
    ["Statement a3 bh ag bv", build.rawTerm], // Statement
    ["a4 b5", build.first], // Statement$ebnf$2
    ["a4", build.empty], // Statement$ebnf$2
    ["Statement 'report bs a4 '= bh bv", build.report], // Statement
    ["Statement 'param as bv", build.param], // Statement
    ["Statement 'random b9 '~ bp bv", build.random], // Statement
    ["a5 bc", build.first], // Statement$ebnf$3
    ["a5", build.empty], // Statement$ebnf$3
    ["Statement 'function bs '( a5 ') '= bh bv", build.functionDefinition], // Statement
    ["a6 'integer", build.first], // Statement$ebnf$4
    ["a6", build.empty], // Statement$ebnf$4
    ["a7 b5", build.first], // Statement$ebnf$5
    ["a7", build.empty], // Statement$ebnf$5
    ["a8 ax", build.first], // Statement$ebnf$6$subexpression$1$ebnf$1
    ["a8", build.empty], // Statement$ebnf$6$subexpression$1$ebnf$1
    ["a9 '; a8"], // Statement$ebnf$6$subexpression$1
    ["aa a9", build.first], // Statement$ebnf$6
    ["aa", build.empty], // Statement$ebnf$6
    ["Statement 'distribution bs '( a6 bs a7 aa ') '= bh bd bv", build.distribution], // Statement
    ["ab 'within bc"], // Statement$ebnf$7$subexpression$1
    ["ac ab", build.first], // Statement$ebnf$7
    ["ac", build.empty], // Statement$ebnf$7
    ["ad 'start bh"], // Statement$ebnf$8$subexpression$1
    ["ae ad", build.first], // Statement$ebnf$8
    ["ae", build.empty], // Statement$ebnf$8
    ["Statement 'time bs ac ae bv", build.time], // Statement
    ["Statement 'd '/ 'dt '( bs ') '= bh ap bv", build.equation], // Statement
    ["Statement 'use bu bv", build.use], // Statement
    ["Statement bh bv", build.bareTerm], // Statement
    ["Lone bh bv", build.first], // Lone
    ["ag", build.empty], // Clauses
    ["ag ag ah", build.append], // Clauses
    ["ah 'where bh", build.where], // Clause
    ["ai 'left"], // Clause$subexpression$1
    ["ai 'right"], // Clause$subexpression$1
    ["ah 'censored ai 'when bh", build.censored], // Clause
    ["aj 'when bh"], // Clause$ebnf$1$subexpression$1
    ["ak aj", build.first], // Clause$ebnf$1
    ["ak", build.empty], // Clause$ebnf$1
    ["ah 'censored 'in b8 ak", build.intervalCensored], // Clause
    ["al b8"], // Clause$subexpression$2
    ["al b5"], // Clause$subexpression$2
    ["ah 'truncated al", build.truncated], // Clause
    ["am 'sampling", build.first], // Clause$ebnf$2
    ["am", build.empty], // Clause$ebnf$2
    ["ah am 'weight bh", build.weight], // Clause
    ["an 'within bc"], // Clause$ebnf$3$subexpression$1
    ["ao an", build.first], // Clause$ebnf$3
    ["ao", build.empty], // Clause$ebnf$3
    ["ah 'correlated bh ao", build.correlated], // Clause
    ["ap", build.empty], // Changes
    ["ap ap ar", build.append], // Changes
    ["aq 'start"], // Change$subexpression$1
    ["aq 'jump"], // Change$subexpression$1
    ["ar aq bh"], // Change
    ["as au", build.append], // Declarations
    ["as as ', au", build.append], // Declarations
    ["at bb", build.first], // Declaration$ebnf$1
    ["at", build.empty], // Declaration$ebnf$1
    ["au bs at av"], // Declaration
    ["av", build.empty], // Settings
    ["aw b1"], // Settings$subexpression$1
    ["aw b2"], // Settings$subexpression$1
    ["av av aw", build.append], // Settings
    ["ax ay", build.append], // Slots
    ["ax ax ', ay", build.append], // Slots
    ["ay bs az"], // Slot
    ["az", build.empty], // SlotSettings
    ["b0 b1"], // SlotSettings$subexpression$1
    ["az az b0", build.append], // SlotSettings
    ["b1 b5", build.setting], // Setting
    ["b1 'start bk", build.setting], // Setting
    ["b2 'base b3", build.setting], // Base
    ["b3 bu", build.first], // Label
    ["b3 bt", build.first], // Label
    ["b3 '- bt", build.unary], // Label
    ["b4 '>"], // Range$subexpression$1
    ["b4 '>="], // Range$subexpression$1
    ["b4 '<"], // Range$subexpression$1
    ["b4 '<="], // Range$subexpression$1
    ["b5 b4 bk", build.halfLine], // Range
    ["b5 'in b8", build.inInterval], // Range
    ["b6 '("], // Interval$subexpression$1
    ["b6 '["], // Interval$subexpression$1
    ["b7 ')"], // Interval$subexpression$2
    ["b7 ']"], // Interval$subexpression$2
    ["b8 b6 bh ', bh b7", build.interval], // Interval
    ["b9 ba", build.append], // Effects
    ["b9 b9 ', ba", build.append], // Effects
    ["ba bs bb", build.effect], // Effect
    ["bb '[ bc ']"], // By
    ["bc bs", build.append], // Names
    ["bc bc ', bs", build.append], // Names
    ["bd", build.empty], // Pieces
    ["bd bd ', bg", build.append], // Pieces
    ["be '( bs ')"], // Piece$ebnf$1$subexpression$1
    ["bf be", build.first], // Piece$ebnf$1
    ["bf", build.empty], // Piece$ebnf$1
    ["bg bs bf '= bh", build.piece], // Piece
    ["bh bh 'or bi", build.binary], // Expression
    ["bh bi", build.first], // Expression
    ["bi bi 'and bj", build.binary], // Conjunction
    ["bi bj", build.first], // Conjunction
    ["bj 'not bj", build.unary], // Negation
    ["bj bk br bk", build.binary], // Negation
    ["bj bk", build.first], // Negation
    ["bk bk '+ bl", build.binary], // Sum
    ["bk bk '- bl", build.binary], // Sum
    ["bk bl", build.first], // Sum
    ["bl bl '* bm", build.binary], // Product
    ["bl bl '/ bm", build.binary], // Product
    ["bl bm", build.first], // Product
    ["bm '- bm", build.unary], // Factor
    ["bm '+ bm", build.unary], // Factor
    ["bm bn %power bm", build.binary], // Factor
    ["bm bn", build.first], // Factor
    ["bn bt", build.first], // Atom
    ["bn bu", build.first], // Atom
    ["bn bs", build.first], // Atom
    ["bn bp", build.first], // Atom
    ["bn bs '[ bq ']", build.index], // Atom
    ["bn '( bh ')", build.bracketed], // Atom
    ["bo bq", build.first], // Call$ebnf$1
    ["bo", build.empty], // Call$ebnf$1
    ["bp bs '( bo ')", build.call], // Call
    ["bq bh", build.append], // Arguments
    ["bq bq ', bh", build.append], // Arguments
    ["br %comparison", build.first], // Comparator
    ["bs %name", build.name], // Name
    ["bt %number", build.number], // Number
    ["bu %text", build.text], // Text
    ["bv %end", build.first], // End
  ]),
};
