// Generated from grammar/model.ne by grammar/generate.ts. Do not edit.
import * as build from "./build.ts";
import { expandRules } from "./short-rules.ts";

export default {
  ParserStart: "Statement",
  ParserRules: expandRules([
    ["a0 'start ba"], // Statement$ebnf$1$subexpression$1
    ["a1 a0", build.first], // Statement$ebnf$1
    ["a1", build.empty], // Statement$ebnf$1
    ["Statement bl '= ba a1 bo", build.definition], // Statement
    ["Statement ba '~ bi ac bo", build.distributed], // Statement
    ["a3 'loglik"], // Statement$subexpression$1
    ["a3 'logprior"], // Statement$subexpression$1
    ["Statement a3 ba ac bo", build.rawTerm], // Statement
    ["a4 ay", build.first], // Statement$ebnf$2
    ["a4", build.empty], // Statement$ebnf$2
    ["Statement 'report bl a4 '= ba bo", build.report], // Statement
    ["Statement 'param al bo", build.param], // Statement
    ["Statement 'random b2 '~ bi bo", build.random], // Statement
    ["a5 b5", build.first], // Statement$ebnf$3
    ["a5", build.empty], // Statement$ebnf$3
    ["Statement 'function bl '( a5 ') '= ba bo", build.functionDefinition], // Statement
    ["a6 'integer", build.first], // Statement$ebnf$4
    ["a6", build.empty], // Statement$ebnf$4
    ["a7 ay", build.first], // Statement$ebnf$5
    ["a7", build.empty], // Statement$ebnf$5
    ["a8 aq", build.first], // Statement$ebnf$6$subexpression$1$ebnf$1
    ["a8", build.empty], // Statement$ebnf$6$subexpression$1$ebnf$1
    ["a9 '; a8"], // Statement$ebnf$6$subexpression$1
    ["aa a9", build.first], // Statement$ebnf$6
    ["aa", build.empty], // Statement$ebnf$6
    ["Statement 'distribution bl '( a6 bl a7 aa ') '= ba b6 bo", build.distribution], // Statement
    ["Statement 'use bn bo", build.use], // Statement
    ["Statement ba bo", build.bareTerm], // Statement
    ["Lone ba bo", build.first], // Lone
    ["ac", build.empty], // Clauses
    ["ac ac ad", build.append], // Clauses
    ["ad 'where ba", build.where], // Clause
    ["ae 'left"], // Clause$subexpression$1
    ["ae 'right"], // Clause$subexpression$1
    ["ad 'censored ae 'when ba", build.censored], // Clause
    ["af 'when ba"], // Clause$ebnf$1$subexpression$1
    ["ag af", build.first], // Clause$ebnf$1
    ["ag", build.empty], // Clause$ebnf$1
    ["ad 'censored 'in b1 ag", build.intervalCensored], // Clause
    ["ah b1"], // Clause$subexpression$2
    ["ah ay"], // Clause$subexpression$2
    ["ad 'truncated ah", build.truncated], // Clause
    ["ai 'sampling", build.first], // Clause$ebnf$2
    ["ai", build.empty], // Clause$ebnf$2
    ["ad ai 'weight ba", build.weight], // Clause
    ["aj 'within b5"], // Clause$ebnf$3$subexpression$1
    ["ak aj", build.first], // Clause$ebnf$3
    ["ak", build.empty], // Clause$ebnf$3
    ["ad 'correlated ba ak", build.correlated], // Clause
    ["al an", build.append], // Declarations
    ["al al ', an", build.append], // Declarations
    ["am b4", build.first], // Declaration$ebnf$1
    ["am", build.empty], // Declaration$ebnf$1
    ["an bl am ao"], // Declaration
    ["ao", build.empty], // Settings
    ["ap au"], // Settings$subexpression$1
    ["ap av"], // Settings$subexpression$1
    ["ao ao ap", build.append], // Settings
    ["aq ar", build.append], // Slots
    ["aq aq ', ar", build.append], // Slots
    ["ar bl as"], // Slot
    ["as", build.empty], // SlotSettings
    ["at au"], // SlotSettings$subexpression$1
    ["as as at", build.append], // SlotSettings
    ["au ay", build.setting], // Setting
    ["au 'start bd", build.setting], // Setting
    ["av 'base aw", build.setting], // Base
    ["aw bn", build.first], // Label
    ["aw bm", build.first], // Label
    ["aw '- bm", build.unary], // Label
    ["ax '>"], // Range$subexpression$1
    ["ax '>="], // Range$subexpression$1
    ["ax '<"], // Range$subexpression$1
    ["ax '<="], // Range$subexpression$1
    ["ay ax bd", build.halfLine], // Range
    ["ay 'in b1", build.inInterval], // Range
    ["az '("], // Interval$subexpression$1
    ["az '["], // Interval$subexpression$1
    ["b0 ')"], // Interval$subexpression$2
    ["b0 ']"], // Interval$subexpression$2
    ["b1 az ba ', ba b0", build.interval], // Interval
    ["b2 b3", build.append], // Effects
    ["b2 b2 ', b3", build.append], // Effects
    ["b3 bl b4", build.effect], // Effect
    ["b4 '[ b5 ']"], // By
    ["b5 bl", build.append], // Names
    ["b5 b5 ', bl", build.append], // Names
    ["b6", build.empty], // Pieces
    ["b6 b6 ', b9", build.append], // Pieces
    ["b7 '( bl ')"], // Piece$ebnf$1$subexpression$1
    ["b8 b7", build.first], // Piece$ebnf$1
    ["b8", build.empty], // Piece$ebnf$1
    ["b9 bl b8 '= ba", build.piece], // Piece
    ["ba ba 'or bb", build.binary], // Expression
    ["ba bb", build.first], // Expression
    ["bb bb 'and bc", build.binary], // Conjunction
    ["bb bc", build.first], // Conjunction
    ["bc 'not bc", build.unary], // Negation
    ["bc bd bk bd", build.binary], // Negation
    ["bc bd", build.first], // Negation
    ["bd bd '+ be", build.binary], // Sum
    ["bd bd '- be", build.binary], // Sum
    ["bd be", build.first], // Sum
    ["be be '* bf", build.binary], // Product
    ["be be '/ bf", build.binary], // Product
    ["be bf", build.first], // Product
    ["bf '- bf", build.unary], // Factor
    ["bf '+ bf", build.unary], // Factor
    ["bf bg %power bf", build.binary], // Factor
    ["bf bg", build.first], // Factor
    ["bg bm", build.first], // Atom
    ["bg bn", build.first], // Atom
    ["bg bl", build.first], // Atom
    ["bg bi", build.first], // Atom
    ["bg bl '[ bj ']", build.index], // Atom
    ["bg '( ba ')", build.bracketed], // Atom
    ["bh bj", build.first], // Call$ebnf$1
    ["bh", build.empty], // Call$ebnf$1
    ["bi bl '( bh ')", build.call], // Call
    ["bj ba", build.append], // Arguments
    ["bj bj ', ba", build.append], // Arguments
    ["bk %comparison", build.first], // Comparator
    ["bl %name", build.name], // Name
    ["bm %number", build.number], // Number
    ["bn %text", build.text], // Text
    ["bo %end", build.first], // End
  ]),
};
