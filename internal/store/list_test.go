package store

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestListAgreesWithSlice(t *testing.T) {
	budget, random := newTestBudget(t, ample), rand.New(rand.NewPCG(1, 1))
	list, twin := List[Key]{Budget: budget}, List[Key]{Budget: budget}
	defer list.Free()
	defer twin.Free()
	var want []Key
	for round := range 20 {
		items := randomKeys(1+random.IntN(2*blockSize), func(int) Key { return 1<<(round+8) - 1 })
		if err := errors.Join(list.Append(items...), list.Push(7), list.Push(8)); err != nil || list.Pop() != 8 {
			t.Fatalf("round %d: the last item is wrong, or %v", round, err)
		}
		want = append(append(want, items...), 7)
		want = want[:len(want)-random.IntN(len(items))]
		list.Truncate(len(want))
		kept := random.IntN(len(want))
		if err := twin.CopyFrom(&list, kept); err != nil {
			t.Fatal(err)
		}
		for l, want := range map[*List[Key]][]Key{&list: want, &twin: want[:kept]} {
			var got []Key
			for len(got) < l.Len() {
				got = append(got, l.From(len(got))...)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("round %d: %d items differ from the %d wanted", round, len(got), len(want))
			}
		}
	}
}

func TestListKeepsItsItemsWhenMemoryIsSpent(t *testing.T) {
	list := List[int32]{Budget: newTestBudget(t, 4*blockSize)}
	defer list.Free()
	if err := list.Push(5); err != nil {
		t.Fatal(err)
	}
	if err := list.Append(make([]int32, blockSize)...); !errors.Is(err, ErrMemory) || list.Len() != 1 || *list.At(0) != 5 {
		t.Errorf("got %v and %d items", err, list.Len())
	}
}

func TestPartCountsInTheWhole(t *testing.T) {
	whole := newTestBudget(t, 100)
	part := whole.Part(60)
	inPart := must(NewArray[byte](part, 30))
	defer inPart.Free()
	_, overPart := NewArray[byte](part, 31)
	rest := must(NewArray[byte](whole, 65))
	defer rest.Free()
	_, overWhole := NewArray[byte](part, 6)
	if overPart == nil || overWhole == nil || part.Used() != 30 || whole.Used() != 95 {
		t.Errorf("got %v and %v, with %d and %d used", overPart, overWhole, part.Used(), whole.Used())
	}
}

func TestRefusalDoesNotFailOthers(t *testing.T) {
	budget := newTestBudget(t, goroutines)
	together(func(int) {
		for range 10_000 {
			if budget.take(1000) == nil || budget.take(1) != nil {
				t.Error("the wrong request was refused")
				return
			}
			budget.giveBack(1)
		}
	})
}
