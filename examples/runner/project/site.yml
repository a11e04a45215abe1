- name: Show the hosts
  hosts: all
  gather_facts: false
  tasks:
    - name: Say where each is
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }} is at {{ ansible_host }}"
