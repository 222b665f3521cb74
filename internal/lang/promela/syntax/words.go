package syntax

import "whorl.example/whorl/internal/lang/promela/cpp"

// IsName tells whether a token is a word that is not reserved.
func IsName(token cpp.Token) bool { return isName(&token) }

// IsBasicType tells whether a token names a type that needs no definition.
func IsBasicType(token cpp.Token) bool { return isBasicType(token.Text) }
