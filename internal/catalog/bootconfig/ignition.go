package bootconfig

import (
	"encoding/json"
	"net/url"
	"strings"
)

// ignition is the part of a config, of version 2 or 3, that says anything here.
type ignition struct {
	Passwd struct {
		Users []struct {
			Name              string
			SSHAuthorizedKeys []string
		}
	}
	Storage struct {
		Files []struct {
			Path     string
			Contents struct{ Source string }
		}
	}
	Networkd struct {
		Units []struct{ Name, Contents string }
	}
	KernelArguments struct{ ShouldExist []string }
}

func (r *reader) readIgnition(data []byte) {
	var config ignition
	if json.Unmarshal(data, &config) != nil {
		return
	}
	for _, user := range config.Passwd.Users {
		if len(user.SSHAuthorizedKeys) > 0 {
			r.addUser(User{Name: user.Name, Keys: user.SSHAuthorizedKeys, IsDefault: user.Name == "core"})
		}
	}
	for _, file := range config.Storage.Files {
		r.readFile(file.Path, dataOf(file.Contents.Source))
	}
	for _, unit := range config.Networkd.Units {
		r.readFile(unit.Name, []byte(unit.Contents))
	}
	for _, argument := range config.KernelArguments.ShouldExist {
		settings, isNetwork := strings.CutPrefix(argument, "ip=")
		address, _, isStatic := strings.Cut(settings, "::")
		if isNetwork && isStatic {
			r.written = append(r.written, address)
		}
	}
}

// dataOf returns what a data URL holds, perhaps still in base64. Any other URL is not followed.
func dataOf(source string) []byte {
	_, escaped, _ := strings.Cut(source, ",")
	content, err := url.PathUnescape(escaped)
	if err != nil || !strings.HasPrefix(source, "data:") {
		return nil
	}
	return []byte(content)
}
