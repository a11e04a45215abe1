package draft

import "testing"

func TestNames(t *testing.T) {
	for _, c := range []struct {
		clean      func(string) string
		name, want string
	}{
		{SafeHostName, "web-1.é", "web-1.é"},
		{SafeHostName, "-o a:b,c", "_o_a_b_c"},
		{SafeSuffix, "-1 a", "-1_a"},
		{SafeNameOrAddress, "2001:db8::1", "2001:db8::1"},
		{SafeNameOrAddress, "web:22", "web_22"},
		{WithoutTemplates, "a{{{b}}%}", "a__{b____"},
		{WithoutTemplates, "#jinja2:x", "_jinja2_x"},
		{SafeGroupName, "1st db-a", "_1st_db_a"},
		{SafeGroupName, "a1", "a1"},
		{ConstructedGroupName, "1st db", "_st_db"},
		{ConstructedGroupName, "a-1", "a_1"},
	} {
		if got := c.clean(c.name); got != c.want {
			t.Errorf("%q became %q, want %q", c.name, got, c.want)
		}
	}
	if got := JoinParts([]string{"", "a", "", "b"}, "."); got != "a.b" {
		t.Errorf("joined: %q", got)
	}
}
