- name: Configure the nodes
  hosts: target_nodes
  gather_facts: false
  tasks:
    - name: Leave a note
      ansible.builtin.copy:
        dest: "{{ playbook_dir }}/{{ inventory_hostname }}.txt"
        content: "{{ greeting | default('Hello') }} from {{ inventory_hostname }}\n"
        mode: "0644"
