package webfetch

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxCost is far above what a real page comes to, and takes the host about a second.
const maxCost = 50_000_000

// cost estimates the work of converting a node. A small page could otherwise
// hold the host for minutes, or fill its memory: each list or quote indents all
// lines in it anew, and a table is filled up to a rectangle.
func cost(node *html.Node, depth, indents int) int {
	const cellCost = 25
	total := depth + (1+strings.Count(node.Data, "\n"))*indents*indents + len(node.Data)*depth/64
	switch node.DataAtom {
	case atom.Blockquote, atom.Li:
		indents++
	case atom.Table:
		rows, columns := tableSize(node)
		total += min(rows, maxCost) * min(columns, maxCost) * cellCost
	}
	for child := node.FirstChild; child != nil && total <= maxCost; child = child.NextSibling {
		total += cost(child, depth+1, indents)
	}
	return total
}

// tableSize gives upper bounds.
func tableSize(table *html.Node) (rows, columns int) {
	var inRow, fromAbove, lowest int
	for node := range table.Descendants() {
		switch node.DataAtom {
		case atom.Tr:
			rows, inRow = rows+1, 0
		case atom.Td, atom.Th:
			width, height := span(node, "colspan"), span(node, "rowspan")
			inRow += width
			if height > 1 {
				fromAbove += width
			}
			columns, lowest = max(columns, inRow), max(lowest, rows+height-1)
		}
	}
	return max(rows, lowest), columns + fromAbove
}

func span(cell *html.Node, name string) int {
	for _, attribute := range cell.Attr {
		if count, err := strconv.Atoi(attribute.Val); attribute.Key == name && err == nil {
			return min(max(count, 1), maxCost)
		}
	}
	return 1
}
